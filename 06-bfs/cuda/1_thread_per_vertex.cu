// Step 1: a thread for every vertex, on every level.
//
// A flag for each vertex says whether it is in the frontier. Those that are claim their unreached neighbours, and flag
// them for the next level. The host launches level after level until one finds nothing.
//
// Still slow because: nearly all threads find that they have nothing to do, while one alone walks a hub's edges.
// See steps 2 and 5.
#include <utility>

#include "job.hpp"

namespace bfs::cuda {
namespace {

__global__ void start(Arrays graph, Vertex source, bool* frontier, bool* next) {
  const Vertex v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= graph.n) return;
  graph.depths[v] = v == source ? 0 : unreached;
  if (graph.parents != nullptr) graph.parents[v] = v == source ? source : unreached;
  frontier[v] = v == source;
  next[v] = false;
}

__global__ void expand(Arrays graph, std::uint32_t level, bool* frontier, bool* next, unsigned* found) {
  const Vertex v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= graph.n || !frontier[v]) return;
  frontier[v] = false;  // this array is `next` on the level after
  for (std::uint64_t edge = graph.offsets[v]; edge < graph.offsets[v + 1]; ++edge) {
    const Vertex neighbour = graph.targets[edge];
    if (atomicCAS(&graph.depths[neighbour], unreached, level) != unreached) continue;
    if (graph.parents != nullptr) graph.parents[neighbour] = v;
    next[neighbour] = true;
    atomicOr(found, 1U);
  }
}

}  // namespace

Plan thread_per_vertex(const Job& job, Workspace& gpu) {
  auto* flags_a = gpu.scratch<bool>(job.n);
  auto* flags_b = gpu.scratch<bool>(job.n);
  auto* found = gpu.scratch<unsigned>(1);
  const unsigned threads = gpu.block_size();
  const unsigned blocks = gpu.blocks_for(job.n, threads);
  return {[=] {
    bool* frontier = flags_a;
    bool* next = flags_b;
    job.log->start();
    start<<<blocks, threads>>>(job.arrays(), job.current_source(), frontier, next);
    for (unsigned level = 1, any = 1; any != 0; ++level) {
      CUDA_CHECK(cudaMemset(found, 0, sizeof(unsigned)));
      expand<<<blocks, threads>>>(job.arrays(), level, frontier, next, found);
      CUDA_CHECK(cudaMemcpy(&any, found, sizeof(any), cudaMemcpyDeviceToHost));
      job.log->level(std::nullopt);  // nobody counted the flags
      std::swap(frontier, next);
    }
  }};
}

}  // namespace bfs::cuda
