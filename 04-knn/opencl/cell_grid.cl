// The geometry of the grid: side x side square cells, over the first two coordinates. See cell_grid.hpp.
#include "plain.cl"

// What follows the last point of a cell.
#define END_OF_CHAIN UINT_MAX

typedef struct {
  float left;
  float bottom;
  float cell_width;
  int side;
} CellGrid;

// Points of one dimension lie along the bottom row.
float2 x_and_y(global const float* point, uint dims) { return (float2)(point[0], dims > 1 ? point[1] : 0); }

typedef struct {
  float left;
  float right;
  float bottom;
  float top;
} Box;

Box joined(Box a, Box b) {
  return (Box){fmin(a.left, b.left), fmax(a.right, b.right), fmin(a.bottom, b.bottom), fmax(a.top, b.top)};
}

// The least box that holds the points first, first + step, and so on.
Box box_around(Sizes sizes, global const float* points, ulong first, ulong step) {
  Box box = {INFINITY, -INFINITY, INFINITY, -INFINITY};
  for (ulong point = first; point < sizes.points; point += step) {
    const float2 place = x_and_y(points + point * sizes.dims, sizes.dims);
    box = joined(box, (Box){place.x, place.x, place.y, place.y});
  }
  return box;
}

CellGrid grid_over(Box box, int side) {
  const float cell_width = fmax(box.right - box.left, box.top - box.bottom) / side;
  return (CellGrid){box.left, box.bottom, cell_width > 0 ? cell_width : 1, side};
}

// A query that lies outside the grid goes to the nearest cell at its edge.
int2 cell_of(CellGrid grid, global const float* point, uint dims) {
  const float2 cell = (x_and_y(point, dims) - (float2)(grid.left, grid.bottom)) / grid.cell_width;
  return convert_int2(clamp(cell, 0.0F, (float)(grid.side - 1)));
}

// No point in this ring of cells, or beyond it, has a lower score. The query may lie at the very edge of its own cell,
// so only ring - 1 whole cells are sure to lie between. A further tenth of a cell allows for rounding in cell_of().
float least_score(CellGrid grid, int ring) {
  const float gap = fmax(ring - 1.1F, 0.0F) * grid.cell_width;
  return gap * gap;
}
