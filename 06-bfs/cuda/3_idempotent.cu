// Step 3: visit with no atomic, and put up with some work being done twice.
//
// Threads that find a vertex at the same moment all write the same depth, and any of them is a right parent. So the
// visit is idempotent: doing it twice does no harm. But each of them queues the vertex, and if every copy were
// expanded, copies would breed copies. So each also writes down its place, and only the copy whose write came last is
// expanded.
//
// Still slow because: step 2's look had already made that atomic rare. Step 4 goes on from step 2.
#include "queue.cuh"

namespace bfs::cuda {
namespace {

__global__ void expand(Arrays graph, Queue queue, Stretch frontier, unsigned* chosen_places) {
  const unsigned place = frontier.begin + thread_index();
  if (place >= frontier.end) return;
  const Vertex v = queue.vertices[place];
  if (place > 0 && chosen_places[v] != place) return;  // the source, at place 0, has no rival
  const std::uint64_t end = graph.offsets[v + 1];
  for (std::uint64_t edge = graph.offsets[v]; edge < end; ++edge) {
    const Vertex neighbour = graph.targets[edge];
    if (peek(graph.depths[neighbour]) != unreached) continue;
    poke(graph.depths[neighbour], frontier.level);
    if (graph.parents != nullptr) poke(graph.parents[neighbour], v);
    const unsigned its_place = atomicAdd(queue.size, 1U);
    queue.vertices[its_place] = neighbour;
    poke(chosen_places[neighbour], its_place);
  }
}

}  // namespace

Plan idempotent(const Job& job, Workspace& gpu) {
  job.log->is_idempotent = true;
  const Queue found(gpu, room_for_repeats(job.problem->graph));
  auto* chosen_places = gpu.scratch<unsigned>(job.n);
  return level_by_level(job, gpu, found, [=](unsigned blocks, unsigned threads, Stretch frontier) {
    expand<<<blocks, threads>>>(job.arrays(), found, frontier, chosen_places);
  });
}

}  // namespace bfs::cuda
