// Step 4: the lanes of a warp that append at the same moment do it with one atomic.
//
// All appends queue up for one counter. So one lane takes places for all who have come with it, and tells them where
// those begin. nvcc does this by itself for an atomicAdd as simple as step 2's, but not for step 5's.
//
// Still slow because: a level takes as long as the one thread that walks its largest hub's edges. See step 5.
#include <cooperative_groups.h>

#include "queue.cuh"

namespace bfs::cuda {
namespace {

__device__ unsigned take_place(unsigned* size) {
  const auto together = cooperative_groups::coalesced_threads();
  unsigned first = 0;
  if (together.thread_rank() == 0) first = atomicAdd(size, together.size());
  return together.shfl(first, 0) + together.thread_rank();
}

__global__ void expand(Arrays graph, Queue queue, Stretch frontier) {
  const unsigned place = frontier.begin + thread_index();
  if (place >= frontier.end) return;
  const Vertex v = queue.vertices[place];
  const std::uint64_t end = graph.offsets[v + 1];
  for (std::uint64_t edge = graph.offsets[v]; edge < end; ++edge) {
    const Vertex neighbour = graph.targets[edge];
    if (!claim(graph, neighbour, v, frontier.level)) continue;
    queue.vertices[take_place(queue.size)] = neighbour;
  }
}

}  // namespace

Plan aggregated(const Job& job, Workspace& gpu) {
  const Queue found(gpu, job.n);
  return level_by_level(job, gpu, found, [=](unsigned blocks, unsigned threads, Stretch frontier) {
    expand<<<blocks, threads>>>(job.arrays(), found, frontier);
  });
}

}  // namespace bfs::cuda
