// How a k-d tree lies in memory. ../../expert/tree_shape.hpp explains its nodes and slots.
#pragma once

#include "../../expert/tree_shape.hpp"
#include "../../search.hpp"

namespace knn::cuda {

inline constexpr std::uint32_t no_row = 0xFFFFFFFF;  // in an empty slot

// What the points of a node span in one coordinate. The intervals of all coordinates are the node's box.
struct Interval {
  float low;
  float high;
};

struct Tree {
  // The tree of one chunk alone. The functions below are for that.
  constexpr Tree of_chunk(std::size_t chunk) const {
    const std::size_t slot = chunk * shape.slots();
    const std::size_t node = chunk * 2 * shape.leaves();
    return {shape, rows + slot, coordinates + slot * shape.width, boxes + node * shape.width, least_rows + node};
  }

  // A leaf holds the first coordinate of all its points, then the second, and so on. One load brings four of them.
  constexpr float& coordinate(std::uint32_t slot, std::uint32_t d) const {
    return coordinates[(std::size_t{slot / leaf_slots} * shape.width + d) * leaf_slots + slot % leaf_slots];
  }

  // Two siblings take turns, so that one load brings an interval of each.
  constexpr Interval& interval(std::uint32_t node, std::uint32_t d) const {
    return boxes[(std::size_t{node / 2} * shape.width + d) * 2 + node % 2];
  }

  TreeShape shape;
  std::uint32_t* rows;  // for each slot, its point's row in the whole input
  float* coordinates;   // those of an empty slot are infinite
  Interval* boxes;      // that of an empty node goes from infinity to minus infinity, and so is far from everything
  std::uint32_t* least_rows;  // for each node, the earliest of its rows, which is the one that would win a tie
};

// The widths that the searches are compiled for. Returns instance<width>() for the least that holds `dims`.
template <class Instance>
auto choose_tree_width(std::uint32_t dims, const Instance& instance) {
  require_few_dims(dims);
  if (dims <= 2) return instance.template operator()<2>();
  if (dims <= 3) return instance.template operator()<3>();
  if (dims <= 4) return instance.template operator()<4>();
  if (dims <= 6) return instance.template operator()<6>();
  if (dims <= 8) return instance.template operator()<8>();
  if (dims <= 12) return instance.template operator()<12>();
  return instance.template operator()<16>();
}

inline TreeShape padded_shape(std::uint32_t chunk_points, std::uint32_t chunks, std::uint32_t dims) {
  return {chunk_points, chunks, dims, choose_tree_width(dims, []<unsigned width>() { return width; })};
}

}  // namespace knn::cuda
