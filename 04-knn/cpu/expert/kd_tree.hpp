// A balanced k-d tree for each chunk of a table of points. kd_build.hpp builds it, and kd_search.hpp walks it.
//
// The points are split in two, and so is each half, down to leaves of a few vectors. Every part has a box, the smallest
// that holds its points. A node here stands for several rounds of splitting, and has a child for each lane of a vector,
// so one pass over the coordinates tests all their boxes. All leaves but the last are full, so no links are stored:
// child c of node i is number i * lanes + c of the level below.
#pragma once

#include "cpu/workspace.hpp"
#include "key.hpp"

namespace knn::cpu {

inline constexpr unsigned leaf_vectors = lanes == 16 ? 2 : 4;
inline constexpr unsigned leaf_points = leaf_vectors * lanes;

// Points stored row by row, in equal chunks.
struct Table {
  const float* row(std::size_t index) const { return values + index * dims; }

  const float* values;
  std::size_t dims;
  std::size_t chunk_rows;
  std::size_t chunks;
};

// One coordinate of the points of a leaf. Spare lanes are infinitely far away.
using LeafRow = std::array<Floats, leaf_vectors>;

// One coordinate of the boxes of a node's children. A missing child's box is from +infinity to -infinity.
struct Sides {
  Floats low;
  Floats high;
};

class KdTree {
 public:
  // Only allocates, for tables of this shape or with fewer rows or chunks.
  KdTree(const Table& largest, gpulab::cpu::Workspace& cpu) {
    lay_out(largest, largest.chunk_rows);
    order_ = cpu.scratch<Key>(largest.chunks * largest.chunk_rows);
    spare_ = cpu.scratch<Key>(largest.chunks * largest.chunk_rows);
    leaves_ = cpu.scratch<LeafRow>(largest.chunks * chunk_leaves_ * largest.dims);
    leaf_rows_ = cpu.scratch<std::uint32_t>(largest.chunks * chunk_leaves_ * leaf_points);
    sides_ = cpu.scratch<Sides>(largest.chunks * chunk_nodes_ * largest.dims);
    earliest_rows_ = cpu.scratch<std::uint32_t>(largest.chunks * chunk_nodes_ * lanes);
  }

  // For `chunk_rows` rows of each chunk of the table: all of them, or a sample.
  void lay_out(const Table& table, std::size_t chunk_rows) {
    table_ = table;
    chunk_rows_ = chunk_rows;
    chunk_leaves_ = count_at(0);
    chunk_nodes_ = 0;
    for (top_level_ = 1;; ++top_level_) {
      first_node_[top_level_] = chunk_nodes_;
      chunk_nodes_ += count_at(top_level_);
      if (count_at(top_level_) == 1) break;
    }
  }

  const Table& table() const { return table_; }
  std::size_t chunk_rows() const { return chunk_rows_; }

  // Level 0 has the leaves, and the top level has one node.
  unsigned top_level() const { return top_level_; }
  static std::size_t rows_under(unsigned level) { return std::size_t{leaf_points} << level * std::countr_zero(lanes); }
  std::size_t count_at(unsigned level) const { return gpulab::divide_up(chunk_rows_, rows_under(level)); }

  // The rows, leaf after leaf. Those that are near each other in this order are near each other in space.
  std::uint32_t row_at(std::size_t place) const { return row_in(order_[place]); }
  Key* order(std::size_t chunk) const { return order_ + chunk * chunk_rows_; }
  Key* spare_order(std::size_t chunk) const { return spare_ + chunk * chunk_rows_; }

  LeafRow* leaf(std::size_t chunk, std::size_t index) const {
    return leaves_ + (chunk * chunk_leaves_ + index) * table_.dims;
  }
  std::uint32_t* leaf_rows(std::size_t chunk, std::size_t index) const {
    return leaf_rows_ + (chunk * chunk_leaves_ + index) * leaf_points;
  }
  Sides* sides(std::size_t chunk, unsigned level, std::size_t node) const {
    return sides_ + (chunk * chunk_nodes_ + first_node_[level] + node) * table_.dims;
  }
  // The earliest row under each child. It settles ties without a visit, so that many twins are not slow.
  std::uint32_t* earliest_rows(std::size_t chunk, unsigned level, std::size_t node) const {
    return earliest_rows_ + (chunk * chunk_nodes_ + first_node_[level] + node) * lanes;
  }

 private:
  Table table_{};
  std::size_t chunk_rows_ = 0;
  std::size_t chunk_leaves_ = 0;
  std::size_t chunk_nodes_ = 0;
  unsigned top_level_ = 0;
  std::array<std::size_t, 16> first_node_{};  // of each level, among the nodes of a chunk

  Key* order_ = nullptr;
  Key* spare_ = nullptr;
  LeafRow* leaves_ = nullptr;
  std::uint32_t* leaf_rows_ = nullptr;
  Sides* sides_ = nullptr;
  std::uint32_t* earliest_rows_ = nullptr;
};

}  // namespace knn::cpu
