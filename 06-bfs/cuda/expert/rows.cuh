// Two ways to fetch a vertex's row, which is the list of its neighbours.
//
// In CSR form that takes two trips to memory, one after the other: for the offset, and then for the row. On a deep
// graph those trips are most of the time. So once a search has proved deep, `auto` packs the rows into a table with
// four places for each vertex, which is known as the ELL form. A row's address then follows from its vertex alone.
#pragma once

#include "frontier.cuh"

namespace bfs::cuda {

// In place of a neighbour: it has to be read from `targets`.
inline constexpr Vertex in_targets = nobody - 1;

struct alignas(16) Row {
  // A row that is not packed only says where it is.
  __device__ static Row from_offsets(const Arrays& graph, Vertex v) {
    const std::uint64_t first = graph.offsets[v];
    return {{in_targets, degree(graph, v), static_cast<Vertex>(first), static_cast<Vertex>(first >> 32)}};
  }

  __device__ bool is_packed() const { return words[0] != in_targets; }
  __device__ std::uint32_t length() const { return words[1]; }
  __device__ std::uint64_t first_edge() const { return std::uint64_t{words[3]} << 32 | words[2]; }

  Vertex words[row_places];  // if packed, the neighbours, and `nobody` in the places that are left over
};

// For a whole grid.
inline __device__ void pack_rows(const Arrays& graph, Row* table) {
#pragma unroll 1
  for (Vertex v = thread_index(); v < graph.n; v += thread_count()) {
    Row row = Row::from_offsets(graph, v);
    const Vertex* neighbours = graph.targets + row.first_edge();
    if (const std::uint32_t length = row.length(); length <= row_places) {
      for (unsigned i = 0; i < row_places; ++i) row.words[i] = i < length ? neighbours[i] : nobody;
    }
    table[v] = row;
  }
}

}  // namespace bfs::cuda
