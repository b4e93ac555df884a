// Step 2: a thread for every vertex of the frontier, and for no other. It brings queue.cuh and visit.cuh.
//
// The thread that claims a neighbour appends it to the queue, so each vertex is queued once.
//
// Still slow because: one thread alone walks a hub's edges, and on the way waits for two atomics for each new vertex.
// Steps 3 and 4 try what can be saved on the atomics. Step 5 shares out the edges.
#include "queue.cuh"

namespace bfs::cuda {
namespace {

__global__ void expand(Arrays graph, Queue queue, Stretch frontier) {
  const unsigned place = frontier.begin + thread_index();
  if (place >= frontier.end) return;
  const Vertex v = queue.vertices[place];
  const std::uint64_t end = graph.offsets[v + 1];
  for (std::uint64_t edge = graph.offsets[v]; edge < end; ++edge) {
    const Vertex neighbour = graph.targets[edge];
    if (!claim(graph, neighbour, v, frontier.level)) continue;
    queue.vertices[atomicAdd(queue.size, 1U)] = neighbour;
  }
}

}  // namespace

Plan queue(const Job& job, Workspace& gpu) {
  const Queue found(gpu, job.n);
  return level_by_level(job, gpu, found, [=](unsigned blocks, unsigned threads, Stretch frontier) {
    expand<<<blocks, threads>>>(job.arrays(), found, frontier);
  });
}

}  // namespace bfs::cuda
