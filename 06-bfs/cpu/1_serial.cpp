// Step 1: a queue. Take a vertex from the front, and put its unreached neighbours at the back.
//
// A vertex enters the queue once at most, so an array of n holds it and never wraps round. The vertices of one
// depth, the frontier, lie side by side in it.
//
// Still slow because: one core does it all, and waits for memory at nearly every edge. See step 2.
#include <algorithm>

#include "job.hpp"

namespace bfs::cpu {
namespace {

void search(const Job& job, Vertex* queue) {
  const Vertex source = job.current_source();
  job.log->start();
  std::fill_n(job.depths, job.n, unreached);
  job.depths[source] = 0;
  if (job.parents != nullptr) {
    std::fill_n(job.parents, job.n, unreached);
    job.parents[source] = source;
  }
  queue[0] = source;

  std::size_t front = 0;
  std::size_t back = 1;
  for (std::uint32_t level = 1; front < back; ++level) {
    const std::size_t frontier_end = back;
    for (std::size_t place = front; place < frontier_end; ++place) {
      const Vertex v = queue[place];
      for (std::uint64_t edge = job.offsets[v]; edge < job.offsets[v + 1]; ++edge) {
        const Vertex neighbour = job.targets[edge];
        if (job.depths[neighbour] != unreached) continue;
        job.depths[neighbour] = level;
        if (job.parents != nullptr) job.parents[neighbour] = v;
        queue[back++] = neighbour;
      }
    }
    job.log->level(frontier_end - front);
    front = frontier_end;
  }
}

}  // namespace

Plan serial(const Job& job, Workspace& cpu) {
  auto* queue = cpu.scratch<Vertex>(job.n);
  return {[=] { search(job, queue); }};
}

}  // namespace bfs::cpu
