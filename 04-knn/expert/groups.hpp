// How exact-tiles and the products find the k nearest with no list in their inner loops.
//
//   1. A kernel works out a score, or an estimate of it, for every pair. It keeps only the least of each group of
//      points. That takes no branch, and the order of the points makes no difference to its time.
//   2. The k groups with the least estimates hold k different points, so the k-th nearest is no farther than those are.
//      That gives each query a limit.
//   3. The rerank scores each group again that could hold a point within the limit. Usually little more than k could.
#pragma once

#include <algorithm>
#include <bit>

#include "harness/workspace.hpp"
#include "search.hpp"

namespace knn {

// A run is a stretch of consecutive rows of a chunk, and the runs are dealt out to the groups like cards. So rows that
// follow each other, which are often near each other, seldom share a group. With 3 groups of 2 runs of 4:
//
//   rows    0-3   4-7   8-11   12-15   16-19   20-23
//   group   0     1     2      0       1       2
//   tag     0     0     0      1       1       1
//
// Where a group has several runs, the last bits of its least estimate give way to the tag of the run that it came from,
// and the least estimate of the other runs is kept too. So the rerank seldom needs more than one run of a group.
struct Groups {
  constexpr std::uint32_t size() const { return runs * run_size; }
  constexpr int tag_mask() const { return static_cast<int>(runs) - 1; }
  constexpr std::uint32_t arrays() const { return runs > 1 ? 2 : 1; }

  std::uint32_t count = 0;
  std::uint32_t runs = 1;      // a power of two
  std::uint32_t run_size = 1;  // and so is this
};

inline std::uint32_t nearest_power_of_two(double wanted, std::uint32_t least, std::uint32_t most) {
  return 1U << std::lround(std::log2(std::clamp<double>(wanted, least, most)));
}

// Small groups make many estimates to write and to read. Large ones make many coordinates to score again.
inline double balanced_run(const Search& search) {
  return std::sqrt(3.0 * search.chunk_points() / (static_cast<double>(std::max(search.k, 4U)) * search.dims));
}

// The same for groups of several runs. One is scored whole if it holds two of the k nearest, and about
// k^2 * size / (2 * points) of them do.
inline double balanced_group_of_runs(const Search& search) {
  const double points_a_neighbour = search.chunk_points() / (1.2 * std::max(search.k, 4U));
  return std::cbrt(3 * points_a_neighbour * points_a_neighbour / search.dims);
}

// What a kernel of part 1 asks for. A span is a few groups whose points take turns, so that a thread meets only those
// of its own group, and needs no other thread's estimates.
struct Tiling {
  std::uint32_t block_queries;
  std::uint32_t tile_points;  // that it takes at one time
  std::uint32_t span_groups;
  std::uint32_t turn_points;  // of one group, before the next has its turn
  std::uint32_t group_size;
  std::uint32_t run_size;
};

// The blocks of queries that one launch works on. Each chunk's queries are padded to whole blocks.
struct Round {
  constexpr std::uint32_t chunk_of(std::uint32_t block) const { return (first_block + block) / chunk_blocks; }
  constexpr std::uint32_t first_in_chunk(std::uint32_t block) const {
    return (first_block + block) % chunk_blocks * block_queries;
  }
  constexpr std::size_t slots() const { return std::size_t{blocks} * block_queries; }

  std::uint32_t block_queries;
  std::uint32_t chunk_blocks;
  std::uint32_t first_block;
  std::uint32_t blocks;
};

// A slot is a place for a point or a query, in the order in which the kernel meets them. Some are spare.
struct Layout {
  Layout(const Search& search, const Tiling& kernel_tiling)
      : tiling(kernel_tiling),
        chunk_blocks(static_cast<std::uint32_t>(gpulab::divide_up(search.chunk_queries(), tiling.block_queries))),
        all_blocks(chunk_blocks * search.chunks) {
    const std::size_t slots = gpulab::divide_up(search.chunk_points(), least_stretch()) * least_stretch();
    groups = {static_cast<std::uint32_t>(slots / tiling.group_size), tiling.group_size / tiling.run_size,
              tiling.run_size};
  }

  constexpr std::uint32_t span_slots() const { return tiling.span_groups * tiling.group_size; }
  constexpr std::uint32_t spans() const { return groups.count / tiling.span_groups; }
  // The fewest slots that are both whole spans and whole tiles.
  constexpr std::uint32_t least_stretch() const { return std::max(span_slots(), tiling.tile_points); }
  constexpr std::uint32_t point_slots() const { return groups.count * tiling.group_size; }
  constexpr std::uint32_t query_slots() const { return chunk_blocks * tiling.block_queries; }

  // The row of its chunk that a slot of the points holds.
  constexpr std::uint32_t point_in(std::uint32_t slot) const {
    const std::uint32_t turn = slot % span_slots() / tiling.turn_points;
    const std::uint32_t group = slot / span_slots() * tiling.span_groups + turn % tiling.span_groups;
    const std::uint32_t in_group = turn / tiling.span_groups * tiling.turn_points + slot % tiling.turn_points;
    return (in_group / groups.run_size * groups.count + group) * groups.run_size + in_group % groups.run_size;
  }

  Tiling tiling;
  Groups groups;
  std::uint32_t chunk_blocks;
  std::uint32_t all_blocks;
};

}  // namespace knn
