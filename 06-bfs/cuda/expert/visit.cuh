// What it takes to start a search and to reach a vertex, for every expert step.
#pragma once

#include "../relaxed.cuh"
#include "cuda/job.hpp"
#include "expert/gpu_shapes.hpp"

namespace bfs::cuda {

using namespace gpu_shapes;

// The blocks of direction-switch, device-loop and auto. The fewer they are, the less a barrier of the grid costs.
inline constexpr unsigned search_threads = 1024;

inline __device__ unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
inline __device__ unsigned thread_count() { return gridDim.x * blockDim.x; }
inline __device__ unsigned lane_index() { return threadIdx.x % warp_size; }
// Warps are numbered across the blocks first, so that work for a few of them is spread over the multiprocessors.
inline __device__ unsigned warp_index() { return threadIdx.x / warp_size * gridDim.x + blockIdx.x; }
inline __device__ unsigned warp_count() { return thread_count() / warp_size; }

inline __device__ std::uint32_t degree(const Arrays& graph, Vertex v) {
  return static_cast<std::uint32_t>(graph.offsets[v + 1] - graph.offsets[v]);
}

// For a whole grid, of any size.
inline __device__ void reset_answer(const Arrays& graph, Vertex source) {
  for (Vertex v = thread_index(); v < graph.n; v += thread_count()) {
    graph.depths[v] = v == source ? 0 : unreached;
    if (graph.parents != nullptr) graph.parents[v] = v == source ? source : unreached;
  }
}

// True for exactly one of the threads that find v. Most edges lead to a vertex that was reached long ago, and a load
// spares them the atomic.
inline __device__ bool claim(const Arrays& graph, Vertex v, Vertex parent, std::uint32_t level) {
  if (load_relaxed(graph.depths[v]) != unreached) return false;
  if (atomicCAS(&graph.depths[v], unreached, level) != unreached) return false;
  if (graph.parents != nullptr) graph.parents[v] = parent;
  return true;
}

}  // namespace bfs::cuda
