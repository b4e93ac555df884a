// The sizes of the k-d tree that a GPU builds, one for each chunk. CUDA and OpenCL share them.
//
// The tree needs no pointers. The points are put in such an order that every node is an aligned run of slots, whose
// length is a power of two. Node 1 is the root, and the children of node i are 2i and 2i + 1. With leaves of 2:
//
//   node    1
//           2           3
//           4     5     6     7
//   slot    0  1  2  3  4  -  -  -       five points fill the first five slots, and the rest are empty
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "../search.hpp"
#include "harness/errors.hpp"
#include "harness/workspace.hpp"

namespace knn {

#ifndef LEAF
#define LEAF 8
#endif
#ifndef SLABS
#define SLABS 4
#endif
#ifndef TSLABS
#define TSLABS 4
#endif
inline constexpr std::uint32_t most_tree_dims = 16;
inline constexpr std::uint32_t leaf_slots = LEAF;
inline constexpr std::uint32_t most_tile_slots = 1024;  // a tile is a run that one block can sort in shared memory
inline constexpr std::uint32_t run_bins = 256;          // a longer run is only sorted into this many bins

// A kernel takes this by value. opencl/expert/tree_arrays.cl has the same fields in the same order.
struct TreeShape {
  // `padded_dims` is at least `point_dims`. The further coordinates are stored as 0, which changes no score.
  constexpr TreeShape(std::uint32_t chunk_points, std::uint32_t chunk_count, std::uint32_t point_dims, std::uint32_t padded_dims)
      : points(chunk_points),
        chunks(chunk_count),
        dims(point_dims),
        width(padded_dims),
        root_slots(std::bit_ceil(std::max(points, 64U))),
        tile_slots(std::min(root_slots, most_tile_slots)),
        tiles(static_cast<std::uint32_t>(gpulab::divide_up(points, tile_slots))) {}

  constexpr std::uint32_t slots() const { return tiles * tile_slots; }  // those of a chunk that are stored
  constexpr std::uint32_t leaves() const { return root_slots / leaf_slots; }
  constexpr std::size_t all_tiles() const { return std::size_t{chunks} * tiles; }
  constexpr std::size_t all_slots() const { return std::size_t{chunks} * slots(); }
  constexpr std::size_t all_nodes() const { return std::size_t{chunks} * 2 * leaves(); }
  constexpr std::uint32_t runs(std::uint32_t run_slots) const { return (points - 1) / run_slots + 1; }

  // A run that has been sorted along one axis is cut into slabs of this length, which are the next runs.
  std::uint32_t slab_slots(std::uint32_t run_slots) const {
    return std::max(run_slots / SLABS, tile_slots);
  }

  // The most runs longer than a tile that there are at one time.
  constexpr std::size_t most_long_runs() const {
    return root_slots > tile_slots ? std::size_t{chunks} * runs(2 * tile_slots) : 0;
  }

  std::uint32_t points;  // of each chunk
  std::uint32_t chunks;
  std::uint32_t dims;
  std::uint32_t width;
  std::uint32_t root_slots;
  std::uint32_t tile_slots;
  std::uint32_t tiles;  // of each chunk; a tile that would be empty is not stored
};

inline void require_few_dims(std::uint32_t dims) {
  if (dims > most_tree_dims) throw gpulab::Skip("its tree takes at most 16 dimensions, as in more it rules out little");
}

// Separate queries are put in a tree's order too, so that neighbouring threads take the same paths. With fewer than
// this, each warp has the GPU's units to itself anyway.
constexpr bool orders_queries(const Search& search) { return search.separate_queries / search.chunks >= 32'768; }

// The places of the RegisterList that a walk keeps for this k, or 0 where registers cannot hold it.
constexpr unsigned tree_list_capacity(std::uint32_t k) { return k > 32 ? 0 : std::bit_ceil(std::max(k, 4U)); }

}  // namespace knn
