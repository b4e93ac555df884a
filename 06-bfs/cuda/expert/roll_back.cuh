// What it takes to make the answer final again, after blocks have run ahead.
#pragma once

#include "bitmap.cuh"
#include "cuda/in_edges.hpp"
#include "frontier.cuh"

namespace bfs::cuda {

// For the log: the vertices that were found more than once, and their edges.
struct Repeats {
  unsigned long long vertices;
  unsigned long long edges;
};

inline __device__ void count_repeat(Repeats* repeats, const Arrays& graph, Vertex v) {
  atomicAdd(&repeats->vertices, 1);
  atomicAdd(&repeats->edges, degree(graph, v));
}

// For a whole grid: makes the bitmap anew, queues the vertices of that depth, and forgets any that are deeper. A warp's
// 32 vertices are one word of the bitmap.
inline __device__ void roll_back(const Arrays& graph, std::uint32_t depth, std::uint32_t* bitmap, Frontier next,
                                 Tally* found, Repeats* repeats) {
  constexpr unsigned count = 8;
  for (Vertex first = blockIdx.x * blockDim.x * count; first < graph.n; first += thread_count() * count) {
    Vertex vertices[count];
    std::uint32_t depths[count];
    for (unsigned i = 0; i < count; ++i) {
      vertices[i] = first + i * blockDim.x + threadIdx.x;
      depths[i] = vertices[i] < graph.n ? graph.depths[vertices[i]] : 0;
    }
    for (unsigned i = 0; i < count; ++i) {
      const std::uint32_t word = __ballot_sync(all_lanes, depths[i] <= depth);
      if (lane_index() == 0 && vertices[i] < graph.n) bitmap[vertices[i] / word_bits] = word;
      if (depths[i] > depth && depths[i] != unreached) {
        visit(graph, vertices[i], unreached, unreached);
        if (repeats != nullptr) count_repeat(repeats, graph, vertices[i]);
      }
      if (depths[i] != depth || vertices[i] >= graph.n) vertices[i] = nobody;
    }
    append(graph, vertices, next, found);
  }
}

// For a whole grid. If two blocks lower one depth at nearly the same time, the parent of the longer way may be written
// last. That is rare, so a vertex looks through its edges only if its parent is not one level up.
inline __device__ void mend_parents(const Arrays& graph, const InEdges& in) {
  for (Vertex v = thread_index(); v < graph.n; v += thread_count()) {
    const std::uint32_t depth = graph.depths[v];
    if (depth == 0 || depth == unreached || graph.depths[graph.parents[v]] == depth - 1) continue;
    std::uint64_t edge = in.offsets[v];
    while (graph.depths[in.sources[edge]] != depth - 1) ++edge;
    graph.parents[v] = in.sources[edge];
  }
}

}  // namespace bfs::cuda
