// Step 4: each work-item works out 16 cells of one column, and keeps their sums in registers.
//
// A number of b is loaded from local memory once for all 16 cells. The same 256 work-items also cover a tile of 64 by
// 64, so they fetch a quarter as much from global memory.
//
// Still slow because: every multiplication still needs its own number of a. See step 5.
//
// Parent: 3_shared_tiles.cl

enum {
  tile = 64,   // a work-group's cells are tile by tile
  depth = 16,  // the terms that are added between two copies
  cells = 16,  // a work-item's cells
  group_size = tile * tile / cells,
};

__attribute__((reqd_work_group_size(tile, tile / cells, 1)))  //
kernel void multiply(global const float* a, global const float* b, global float* c, ulong rows, ulong inner,
                     ulong cols) {
  local float a_tile[tile][depth];
  local float b_tile[depth][tile];
  const uint x = get_local_id(0);
  const uint y = get_local_id(1);
  const uint item = y * get_local_size(0) + x;
  const ulong left = get_group_id(0) * tile;
  const ulong top = get_group_id(1) * tile;

  // An array can live in registers only if the compiler can unroll every loop that indexes it.
  float sums[cells] = {0};
  for (ulong first = 0; first < inner; first += depth) {
    // The tiles have more numbers than the work-group has work-items, so each work-item copies several.
    for (uint turn = 0; turn < tile * depth / group_size; ++turn) {
      const uint i = turn * group_size + item;
      const ulong a_row = top + i / depth;
      const ulong a_col = first + i % depth;
      a_tile[i / depth][i % depth] = a_row < rows && a_col < inner ? a[a_row * inner + a_col] : 0;
      const ulong b_row = first + i / tile;
      const ulong b_col = left + i % tile;
      b_tile[i / tile][i % tile] = b_row < inner && b_col < cols ? b[b_row * cols + b_col] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // the tiles must be whole before anyone reads them
#pragma unroll
    for (uint k = 0; k < depth; ++k) {
      const float of_b = b_tile[k][x];
      for (uint i = 0; i < cells; ++i) sums[i] += a_tile[y * cells + i][k] * of_b;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // everyone must have read them before they are overwritten
  }
  for (uint i = 0; i < cells; ++i) {
    const ulong row = top + (y * cells + i);
    const ulong col = left + x;
    if (row < rows && col < cols) c[row * cols + col] = sums[i];
  }
}
