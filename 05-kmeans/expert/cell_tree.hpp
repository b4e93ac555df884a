// The plan of `cells` on a GPU: decide for a whole bundle of nearby points at once.
//
//   1. Once: cut space into cells with a k-d tree, and sort a copy of the points by their cells. A k-d tree splits the
//      points in two along one coordinate, then each half along another, and so on. This one is grown from samples, so
//      its cells are small where points are dense. A bundle is a cell's points, or some of them if they are many.
//   2. Each iteration: find the candidates of the box around each bundle, the centroids that could be the nearest to a
//      point in it. A bundle with one candidate, the same as before, is not even read. In the rest, each point meets
//      only the candidates.
//   3. At the end: label the points in their own order.
//
// The labels rest on the boxes alone. So a poor tree makes a run slower, but the labels are still right.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "lloyd.hpp"

namespace kmeans {

inline constexpr unsigned bundle_size = 1024;  // at most
inline constexpr unsigned bundle_threads = 128;

// A node of the tree. Its children are nodes 2i and 2i + 1, and points above the threshold go to the second.
struct alignas(8) Split {
  float threshold;
  std::uint32_t dim;
};

// The points that one block takes: neighbours in the array, and all of one part.
struct Piece {
  std::uint32_t part;
  std::uint32_t first;
  std::uint32_t count;
};

// Stores to thousands of cells at once cannot be coalesced. So the sort moves the points twice, with few goals each
// time. A stage grows a tree for each part that the stage before has left, and sorts the part by that tree's leaves.
struct Stage {
  static constexpr unsigned most_levels = 7;
  static constexpr unsigned most_leaves = 1 << most_levels;

  constexpr unsigned leaves() const { return 1U << levels; }
  constexpr unsigned all_leaves() const { return parts << levels; }

  std::uint32_t parts;
  std::uint32_t levels;
};

// For a tree of so many levels.
inline std::vector<Stage> stages_for(unsigned levels) {
  if (levels <= Stage::most_levels) return {{1, levels}};
  return {{1, levels / 2}, {1U << levels / 2, levels - levels / 2}};
}

// The points that a thread of the sort holds at a time. Those of a block must fit in 24 KiB of shared memory.
constexpr unsigned sort_share(unsigned width) { return width <= 3 ? 8 : 24 / width; }

// And the samples from which a tree is grown, in 16 KiB.
constexpr unsigned sample_share(unsigned width) { return std::min(16 / width, 4U); }

// Multiples of the golden ratio spread evenly, however many are taken. Even steps would see only one kind of point,
// where the kinds take turns.
constexpr std::uint32_t sample_row(std::uint32_t number, std::uint32_t rows) {
  const std::uint32_t fraction = number * 2654435769U;
  return static_cast<std::uint32_t>(std::uint64_t{fraction} * rows >> 32);
}

// Each part may end in a piece that is not full.
constexpr std::size_t most_pieces(Shape shape, unsigned parts, std::size_t size) { return shape.n / size + parts; }

// A bundle's candidates are kept as a bit for each cluster, in words of 32.
constexpr std::uint32_t candidate_words(Shape shape) { return (shape.k + 31) / 32; }

// While it is visited, they are a list in shared memory. If they are more than that holds, every cluster is tried.
inline constexpr std::uint32_t most_listed = 4096;

// The threads that share the search for one bundle's candidates: enough to fill a GPU, but no more than there are
// words.
constexpr unsigned sharers_for(Shape shape, std::size_t bundles) {
  constexpr std::size_t enough_threads = 1 << 17;
  return static_cast<unsigned>(
      std::bit_ceil(std::min<std::size_t>({candidate_words(shape), enough_threads / bundles, 64})));
}

// A bundle that has to be looked at in this iteration. An owner is a bundle's only candidate, or no_cluster.
struct alignas(16) Visit {
  std::uint32_t bundle;
  std::uint32_t first;
  std::uint16_t count;
  std::uint16_t candidates;
  std::uint16_t owner;
  std::uint16_t old_owner;
};

// The entries in the table of a bundle's sums. That is about 9 KiB.
constexpr unsigned sum_entries(unsigned width) { return width <= 3 ? 256 : width <= 8 ? 128 : 64; }

// With few centroids, searching them all once more is quicker than bringing the labels back out of the sorted order.
constexpr bool labels_by_search(Shape shape) { return shape.k * (2 * shape.dims + 3) <= 256; }

}  // namespace kmeans
