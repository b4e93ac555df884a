// Part of cells.cpp: a copy of the points, sorted by the cell of a k-d tree that each lies in, and the box of each node.
//
// A k-d tree cuts space in two along one axis, and then each half again. The cuts are chosen from a sample, so the
// cells are small where the points are dense. Node 1 is the root, node i has the children 2i and 2i + 1, and the last
// half of the nodes are the cells.
#pragma once

#include <vector>

#include "cpu/expert/team.hpp"

namespace kmeans::cpu {

class CellTree {
 public:
  CellTree(const Job& job, Team team, Workspace& cpu);

  // Sorts the points, and writes the place in the sorted copy of each.
  void build(const float* points, std::uint32_t* places);

  std::size_t cell_count() const { return cuts_.size(); }
  const float* sorted() const { return sorted_; }
  // The first place of each cell, and then the number of points.
  const std::vector<std::uint32_t>& starts() const { return starts_; }
  // The corners of the box around a node's points. With no points, `low` is above `high`.
  const float* low(std::size_t node) const { return &boxes_[2 * node * shape_.dims]; }
  const float* high(std::size_t node) const { return low(node) + shape_.dims; }

 private:
  struct Cut {
    std::uint32_t axis;
    float value;  // a point above it goes to the second child
  };

  void choose_cuts(const float* points);
  template <unsigned known_dims>
  void sort(const float* points, std::uint32_t* places);
  void find_cells(const float* points, std::size_t first, std::size_t end, std::uint32_t* cells) const;
  void measure_boxes();

  Shape shape_;
  Team team_;
  float* sorted_;
  std::vector<Cut> cuts_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> next_places_;  // for each thread's share of the points, and each cell
  std::vector<float> boxes_;
};

}  // namespace kmeans::cpu
