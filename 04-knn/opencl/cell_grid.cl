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

// A square that covers a sample of the points. It need not cover them all: see cell_of().
CellGrid grid_over_sample(Sizes sizes, global const float* points, int side) {
  const ulong samples = 64;
  float2 low = INFINITY;
  float2 high = -INFINITY;
  for (ulong i = 0; i < samples; ++i) {
    const float2 point = x_and_y(points + i * sizes.points / samples * sizes.dims, sizes.dims);
    low = fmin(low, point);
    high = fmax(high, point);
  }
  const float cell_width = fmax(high.x - low.x, high.y - low.y) / side;
  return (CellGrid){low.x, low.y, cell_width > 0 ? cell_width : 1, side};
}

// A point outside the square goes to the nearest cell at its edge.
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
