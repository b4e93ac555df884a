// Step 5: each work-item works out 8 by 8 cells. It loads 8 numbers of a and 8 of b, and multiplies each with each.
//
// That is 64 multiplications for 16 loads. A work-item's rows lie 16 apart, and so do its columns, so that neighbouring
// work-items still touch neighbouring numbers.
//
// Still slow because: each load is an instruction that takes the turn of a multiplication. See step 6.
//
// Parent: 4_thread_columns.cl

enum {
  tile = 128,  // a work-group's cells are tile by tile
  depth = 16,  // the terms that are added between two copies
  cells = 8,   // a work-item's cells are cells by cells
  side = tile / cells,
  group_size = side * side,
};

__attribute__((reqd_work_group_size(side, side, 1)))  //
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
  float sums[cells][cells] = {{0}};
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
      float of_a[cells];
      float of_b[cells];
      for (uint i = 0; i < cells; ++i) {
        of_a[i] = a_tile[i * side + y][k];
        of_b[i] = b_tile[k][i * side + x];
      }
      for (uint i = 0; i < cells; ++i) {
        for (uint j = 0; j < cells; ++j) sums[i][j] += of_a[i] * of_b[j];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // everyone must have read them before they are overwritten
  }
  for (uint i = 0; i < cells; ++i) {
    for (uint j = 0; j < cells; ++j) {
      const ulong row = top + (i * side + y);
      const ulong col = left + (j * side + x);
      if (row < rows && col < cols) c[row * cols + col] = sums[i][j];
    }
  }
}
