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
// The labels rest on the boxes alone. So a poor tree costs time and never a label.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

#include "lloyd.hpp"

namespace kmeans {

inline unsigned tune(const char* name, unsigned usual) {
  return std::getenv(name) ? std::atoi(std::getenv(name)) : usual;
}

inline constexpr unsigned bundle_size = 2048;  // at most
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

// More cells have fewer candidates each, but each must find its own. That pays while a cell has some hundreds of
// points, and a cluster no more than some hundreds of cells.
inline std::vector<Stage> stages_for(Shape shape) {
  const std::uint32_t cells = std::min(shape.n / tune("CELL", 400), shape.k * tune("PER", 256));
  const unsigned levels = std::min<unsigned>(std::bit_width(cells / 2), 2 * Stage::most_levels);
  if (levels <= Stage::most_levels) return {{1, levels}};
  return {{1, levels / 2}, {1U << levels / 2, levels - levels / 2}};
}

// The points that a thread of the sort holds at a time. Those of a block must fit in 24 KiB of shared memory.
constexpr unsigned sort_share(unsigned width) { return width <= 3 ? 8 : 24 / width; }

// Each part may end in a piece that is not full.
constexpr std::size_t most_pieces(Shape shape, unsigned parts, unsigned size) { return shape.n / size + parts; }

// With few centroids, searching them all once more is quicker than bringing the labels back out of the sorted order.
inline bool labels_by_search(Shape shape) { return shape.k * (2 * shape.dims + 3) <= tune("SEARCH", 256); }

}  // namespace kmeans
