// Part of cells.cpp: a copy of the points, sorted by the cell of a k-d tree that each lies in, and the box of each
// node.
//
// A k-d tree cuts space in two along one axis, and then each half again. The cuts are chosen from a sample, so the
// cells are small where the points are dense. Node 1 is the root, node i has the children 2i and 2i + 1, and the last
// half of the nodes are the cells.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "cpu/expert/team.hpp"

namespace kmeans::cpu {

// Smaller cells have fewer candidates. But each must be filtered, and the sort writes to all of them at once.
constexpr std::size_t choose_cell_count(Shape shape) {
  constexpr std::size_t least_points = 256;
  constexpr std::size_t most_cells = 4096;
  return std::bit_floor(std::clamp<std::size_t>(shape.n / least_points, 1, most_cells));
}

class CellSort {
 public:
  CellSort(const Job& job, Team team, Workspace& cpu);

  void choose_cuts(const float* points);
  // Sorts the points by those cuts, writes the place in the sorted copy of each, and measures the boxes.
  void build(const float* points, std::uint32_t* places);

  // The points of the sample that lie in a node.
  std::span<const float* const> sample_in(std::size_t node) const { return parts_[node]; }
  std::size_t cell_count() const { return cuts_.size(); }
  const float* sorted() const { return sorted_; }
  // The first place of each cell, and then the number of points.
  const std::vector<std::uint32_t>& starts() const { return starts_; }
  // The corners of the box around a node's points, unless it has none.
  bool is_empty(std::size_t node) const { return low(node)[0] > high(node)[0]; }
  const float* low(std::size_t node) const { return &boxes_[2 * node * shape_.dims]; }
  const float* high(std::size_t node) const { return low(node) + shape_.dims; }

 private:
  struct Cut {
    std::uint32_t axis;
    float value;  // a point above it goes to the second child
  };

  void draw_sample(const float* points);
  void cut(std::size_t node);
  template <unsigned known_dims>
  void sort(const float* points, std::uint32_t* places);
  void find_cells(const float* points, std::size_t first, std::size_t end, std::uint32_t* cells) const;
  void measure_boxes();

  Shape shape_;
  Team team_;
  float* sorted_;
  std::vector<Cut> cuts_;
  std::vector<float> copies_;
  std::vector<const float*> sample_;  // in those copies
  std::vector<std::span<const float*>> parts_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> next_places_;  // for each thread's share of the points, and each cell
  std::vector<float> boxes_;
};

}  // namespace kmeans::cpu
