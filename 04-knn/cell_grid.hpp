// The geometry of the `grid` steps: side x side square cells, over the first two coordinates. The CPU and CUDA share
// it, and opencl/cell_grid.cl has the same functions.
#pragma once

#include <algorithm>
#include <cmath>

#include "plain.hpp"

namespace knn {

// What follows the last point of a cell.
inline constexpr std::uint32_t end_of_chain = UINT32_MAX;

struct CellGrid {
  float left;
  float bottom;
  float cell_width;
  int side;
};

struct Cell {
  int x;
  int y;
};

// Points of one dimension lie along the bottom row.
constexpr float y_of(const float* point, unsigned dims) { return dims > 1 ? point[1] : 0; }

struct Box {
  float left = infinity;
  float right = -infinity;
  float bottom = infinity;
  float top = -infinity;
};

constexpr Box joined(const Box& a, const Box& b) {
  return {std::min(a.left, b.left), std::max(a.right, b.right), std::min(a.bottom, b.bottom), std::max(a.top, b.top)};
}

// The least box that holds the points first, first + step, and so on.
constexpr Box box_around(const Sizes& sizes, const float* points, std::size_t first, std::size_t step) {
  Box box;
  for (std::size_t point = first; point < sizes.points; point += step) {
    const float x = points[point * sizes.dims];
    const float y = y_of(points + point * sizes.dims, sizes.dims);
    box = joined(box, {x, x, y, y});
  }
  return box;
}

// On a GPU, this many threads each find the box of a share of the points.
inline constexpr unsigned box_count = 1024;

constexpr CellGrid grid_over(const Box& box, int side) {
  const float cell_width = std::max(box.right - box.left, box.top - box.bottom) / static_cast<float>(side);
  return {box.left, box.bottom, cell_width > 0 ? cell_width : 1, side};
}

// A query that lies outside the grid goes to the nearest cell at its edge.
constexpr Cell cell_of(const CellGrid& grid, const float* point, unsigned dims) {
  const auto last = static_cast<float>(grid.side - 1);
  const float x = (point[0] - grid.left) / grid.cell_width;
  const float y = (y_of(point, dims) - grid.bottom) / grid.cell_width;
  return {static_cast<int>(std::clamp(x, 0.0F, last)), static_cast<int>(std::clamp(y, 0.0F, last))};
}

// No point in this ring of cells, or beyond it, has a lower score. The query may lie at the very edge of its own cell,
// so only ring - 1 whole cells are sure to lie between. A further tenth of a cell allows for rounding in cell_of().
constexpr float least_score(const CellGrid& grid, int ring) {
  const float gap = std::max(static_cast<float>(ring) - 1.1F, 0.0F) * grid.cell_width;
  return gap * gap;
}

// About one point a cell. Throws Skip where a grid would take long and gain nothing.
inline int grid_side(const Sizes& sizes, gpulab::Workspace& workspace) {
  constexpr std::uint32_t most_dims = 3;
  constexpr std::uint32_t few_points = 16'384;
  if (sizes.dims > most_dims && sizes.points > few_points) {
    workspace.skip_unless_named("two coordinates rule out too few points in more than 3 dimensions");
  }
  workspace.avoid_most_work();
  return static_cast<int>(std::sqrt(sizes.points));
}

}  // namespace knn
