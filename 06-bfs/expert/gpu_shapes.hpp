// Sizes that the CUDA and OpenCL forms of an expert step share.
#pragma once

#include <algorithm>

#include "graph.hpp"

namespace bfs::gpu_shapes {

// For direction-switch, device-loop and auto.
inline constexpr unsigned tries = 4;  // the edges that a thread tries, top-down, before it appends
inline constexpr unsigned word_bits = 32;

// For their OpenCL forms. In CUDA, a tile belongs to a warp.
inline constexpr unsigned tile_threads = 256;
inline constexpr unsigned vertices_per_thread = 4;
inline constexpr unsigned tile_size = tile_threads * vertices_per_thread;
inline constexpr unsigned probes = 2;  // the edges that a thread tries in a round, bottom-up

constexpr Vertex words_for(Vertex n) { return (n + word_bits - 1) / word_bits; }

// The blocks that a graph can keep busy. Each has to come to every barrier, so a small graph gets few.
inline std::size_t useful_blocks(const Graph& graph, unsigned block_threads) {
  return (graph.vertices() + graph.targets.size()) / (std::size_t{tries} * block_threads) + 1;
}

// For run-ahead.
inline constexpr unsigned lead = 32;             // the levels that a block may run ahead
inline constexpr unsigned list_room = 128;       // the vertices of one level that it can keep to itself
inline constexpr unsigned most_seeds = 32;       // those that it starts from
inline constexpr unsigned lanes_per_vertex = 4;  // deep graphs have few edges to a vertex
inline constexpr unsigned run_ahead_threads = 128;

// Every block has to come to the end of every round, so there are no more than a narrow frontier can use.
inline std::size_t run_ahead_blocks(Vertex n, std::size_t multiprocessors) {
  constexpr std::size_t blocks_per_multiprocessor = 4;
  constexpr std::size_t vertices_per_block = 512;
  return std::min(blocks_per_multiprocessor * multiprocessors, n / vertices_per_block + 1);
}

// For auto.
inline constexpr unsigned row_places = 4;        // the edges of a packed row, or of a piece of any other
inline constexpr unsigned edges_per_thread = 3;  // at most, on one level of a block's own search

// What one round of run-ahead leaves to the next.
struct Leftover {
  std::uint32_t size = 0;
  std::uint32_t least_depth = UINT32_MAX;  // if that is below the round's horizon
};

}  // namespace bfs::gpu_shapes
