// Step 5: a thread for every edge of the frontier. It brings tally.hpp and frontier.cuh. From here on, the
// steps' constants are in gpu_shapes.hpp.
//
// Neighbouring threads now read neighbouring edges, too, so those loads coalesce.
//
// Still slow because: it looks at every edge, and nearly all lead to a vertex that is reached already. See step 6.
#include <utility>

#include "frontier.cuh"

namespace bfs::cuda {
namespace {

constexpr unsigned threads = 256;

__global__ void start(Arrays graph, Vertex source, Frontier frontier, Tally* found) {
  reset_answer(graph, source);
  if (thread_index() == 0) *found = frontier.put(0, source, degree(graph, source));
}

__global__ void expand(Arrays graph, Frontier frontier, Tally size, std::uint32_t level, Frontier next, Tally* found) {
  append_all(graph, edges_in(size), next, found, [&](std::uint64_t number) {
    const Edge edge = frontier.edge(graph, vertices_in(size), number);
    return claim(graph, edge.to, edge.from, level) ? edge.to : nobody;
  });
}

}  // namespace

Plan balanced(const Job& job, Workspace& gpu) {
  require_tally_fits(job.problem->graph);
  const Frontier frontier_a(gpu, job.n);
  const Frontier frontier_b(gpu, job.n);
  auto* found = gpu.scratch<Tally>(1);
  return {[=, &gpu] {
    Frontier frontier = frontier_a;
    Frontier next = frontier_b;
    job.log->start();
    start<<<blocks_up_to_full(gpu, job.n, threads), threads>>>(job.arrays(), job.current_source(), frontier, found);
    Tally size = read_back(found);
    for (std::uint32_t level = 1; size != 0; ++level) {
      CUDA_CHECK(cudaMemset(found, 0, sizeof(Tally)));
      const unsigned blocks = blocks_up_to_full(gpu, edges_in(size), threads);
      expand<<<blocks, threads>>>(job.arrays(), frontier, size, level, next, found);
      job.log->level(vertices_in(std::exchange(size, read_back(found))));
      std::swap(frontier, next);
    }
  }};
}

}  // namespace bfs::cuda
