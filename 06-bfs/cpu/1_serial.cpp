// Step 1: a queue. Take a vertex from the front, and put its unreached neighbours at the back.
//
// A vertex enters the queue once at most, so an array of n holds it and never wraps round.
//
// Still slow because: one core does it all, and waits for memory at nearly every edge. See step 2.
#include <algorithm>

#include "job.hpp"

namespace bfs::cpu {
namespace {

void search(const Job& job, Vertex* queue) {
  std::fill_n(job.depths, job.n, unreached);
  job.depths[job.source] = 0;
  queue[0] = job.source;

  for (std::size_t front = 0, back = 1; front < back; ++front) {
    const Vertex v = queue[front];
    for (std::uint64_t edge = job.offsets[v]; edge < job.offsets[v + 1]; ++edge) {
      const Vertex neighbour = job.targets[edge];
      if (job.depths[neighbour] != unreached) continue;
      job.depths[neighbour] = job.depths[v] + 1;
      queue[back++] = neighbour;
    }
  }
}

}  // namespace

Plan serial(const Job& job, Workspace& cpu) {
  auto* queue = cpu.scratch<Vertex>(job.n);
  return {[=] { search(job, queue); }};
}

}  // namespace bfs::cpu
