// The plan of exact-tiles, which is part 1 of groups.hpp with true scores, straight from the points as they are given.
#pragma once

#include "expert/rerank.hpp"

namespace knn::exact {

// A block has four rows of 32 threads. All rows meet the same tile of points, each with queries of its own.
inline constexpr std::uint32_t rows = 4;
inline constexpr std::uint32_t lanes = 32;
inline constexpr std::uint32_t threads = rows * lanes;
inline constexpr std::uint32_t own_points = 4;
inline constexpr std::uint32_t tile_points = lanes * own_points;

// The time for which a tile keeps a block busy, counted in queries. Loading it takes as long as a few of them do.
inline std::size_t effort(std::size_t queries, std::uint32_t own_queries) {
  constexpr std::uint32_t loading = 5;
  return gpulab::divide_up(queries, std::size_t{rows} * own_queries) * (rows * own_queries + loading);
}

// A thread's queries. More of them share each load, but a block's spare ones cost as much as the others.
inline std::uint32_t own_queries(const Search& search) {
  return std::min({2U, 4U, 8U}, [&](std::uint32_t one, std::uint32_t other) { return effort(search.chunk_queries(), one) < effort(search.chunk_queries(), other); });
}

// A block meets one span, so few queries need small groups to make enough blocks.
inline Layout layout_for(const Search& search, const Machine& machine) {
  constexpr std::uint32_t most_groups_for_one_block = 1 << 16;
  const auto with_groups_of = [&](std::uint32_t size) {
    return Layout(search, {rows * own_queries(search), tile_points, lanes, own_points, size, size});
  };
  const std::uint32_t largest = std::max(own_points, std::bit_floor(search.chunk_points() / (8 * lanes)));
  Layout layout = with_groups_of(nearest_power_of_two(search.counts_only() ? 256 : balanced_run(search), own_points, largest));
  while (layout.groups.size() > own_points && 2 * layout.groups.count <= most_groups_for_one_block &&
         std::size_t{layout.all_blocks} * layout.spans() * threads < machine.resident_threads / 4 * 3) {
    layout = with_groups_of(layout.groups.size() / 2);
  }
  return layout;
}

// Counting keeps no estimates, so only the size of a grid limits its rounds.
inline std::uint32_t most_counting_blocks(const Layout& layout) { return std::max(1U, (1U << 24) / layout.spans()); }

// Calls launch(round) until `chunk_queries` queries of each chunk have had theirs.
template <class Launch>
void for_each_round(const Search& search, const Layout& layout, std::uint32_t round_blocks, std::uint32_t chunk_queries,
                    const Launch& launch) {
  const std::uint32_t block_queries = layout.tiling.block_queries;
  const auto chunk_blocks = static_cast<std::uint32_t>(gpulab::divide_up(chunk_queries, block_queries));
  const std::uint32_t all_blocks = chunk_blocks * search.chunks;
  for (std::uint32_t first = 0; first < all_blocks; first += round_blocks)
    launch(Round{block_queries, chunk_blocks, first, std::min(round_blocks, all_blocks - first)});
}

}  // namespace knn::exact
