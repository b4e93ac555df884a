// The queue of steps 2 to 4, and their loop over the levels.
//
// It is the CPU's: one array, in which each level's frontier follows the last one's. Threads take their places in it
// from a counter, which the host reads after every level to learn how many threads the next one needs.
#pragma once

#include "visit.cuh"

namespace bfs::cuda {

struct Queue {
  Queue(Workspace& gpu, std::size_t capacity)
      : vertices(gpu.scratch<Vertex>(capacity)), size(gpu.scratch<unsigned>(1)) {}

  Vertex* vertices;
  unsigned* size;
};

// The frontier's places in the queue, and the depth of the vertices that it finds.
struct Stretch {
  unsigned begin;
  unsigned end;
  std::uint32_t level;
};

static __global__ void start_queue(Arrays graph, Vertex source, Queue queue) {
  reset_answer(graph, source);
  if (thread_index() != 0) return;
  queue.vertices[0] = source;
  *queue.size = 1;
}

// `expand(blocks, threads, frontier)` launches the step's own kernel.
template <class Expand>
Plan level_by_level(const Job& job, Workspace& gpu, Queue queue, Expand expand) {
  const unsigned threads = gpu.block_size();
  return {[=, &gpu] {
    job.log->start();
    start_queue<<<gpu.blocks_for(job.n, threads), threads>>>(job.arrays(), job.current_source(), queue);
    for (Stretch frontier{0, 1, 1}; frontier.begin < frontier.end;) {
      const unsigned size = frontier.end - frontier.begin;
      expand(gpu.blocks_for(size, threads), threads, frontier);
      frontier = {frontier.end, read_back(queue.size), frontier.level + 1};
      job.log->level(size);
    }
  }};
}

}  // namespace bfs::cuda
