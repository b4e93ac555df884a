// Step 6: every load, from global memory or from local, is of four floats.
//
// The four must lie side by side. So a work-item's rows and columns now come in groups of four, and the tile of a is
// stored transposed, with the numbers of one column side by side.
//
// What remains: a work-group multiplies nothing while it waits for its next tiles. See expert/tile_product.cl.
//
// Parent: 5_thread_squares.cl

enum {
  tile = 128,  // a work-group's cells are tile by tile
  depth = 16,  // the terms that are added between two copies
  cells = 8,   // a work-item's cells are cells by cells
  side = tile / cells,
  group_size = side * side,
};

// Four numbers of a row, with zeros past the edge. A float4 must lie at a multiple of 16 bytes, and every row starts at
// one only if the width is a multiple of 4.
float4 load_four(global const float* matrix, ulong row, ulong col, ulong height, ulong width) {
  if (row >= height || col >= width) return 0;
  global const float* from = &matrix[row * width + col];
  if (width % 4 == 0) return *(global const float4*)from;
  return (float4)(from[0], col + 1 < width ? from[1] : 0, col + 2 < width ? from[2] : 0, col + 3 < width ? from[3] : 0);
}

// The same the other way.
void store_four(const float* four, global float* c, ulong row, ulong col, ulong rows, ulong cols) {
  if (row >= rows || col >= cols) return;
  global float* to = &c[row * cols + col];
  if (cols % 4 == 0) {
    *(global float4*)to = vload4(0, four);
  } else {
    for (uint i = 0; i < 4; ++i) {
      if (col + i < cols) to[i] = four[i];
    }
  }
}

local float4* four_at(local float* first) { return (local float4*)first; }

// Where in the tile a work-item has its row, or its column, number i.
uint place(uint i, uint x_or_y) { return (i / 4 * side + x_or_y) * 4 + i % 4; }

__attribute__((reqd_work_group_size(side, side, 1)))  //
kernel void multiply(global const float* a, global const float* b, global float* c, ulong rows, ulong inner,
                     ulong cols) {
  // The four spare floats move each row to other banks, which halves the conflicts when a column is written.
  local float a_tile[depth][tile + 4] __attribute__((aligned(16)));
  local float b_tile[depth][tile] __attribute__((aligned(16)));
  const uint x = get_local_id(0);
  const uint y = get_local_id(1);
  const uint item = y * get_local_size(0) + x;
  const ulong left = get_group_id(0) * tile;
  const ulong top = get_group_id(1) * tile;

  // An array can live in registers only if the compiler can unroll every loop that indexes it.
  float sums[cells][cells] = {{0}};
  for (ulong first = 0; first < inner; first += depth) {
    // The tiles have more numbers than the work-group has work-items, so each work-item copies several.
    for (uint turn = 0; turn < tile * depth / group_size / 4; ++turn) {
      const uint i = 4 * (turn * group_size + item);
      const float4 four = load_four(a, top + i / depth, first + i % depth, rows, inner);
      *four_at(&b_tile[i / tile][i % tile]) = load_four(b, first + i / tile, left + i % tile, inner, cols);
      a_tile[i % depth][i / depth] = four.x;
      a_tile[i % depth + 1][i / depth] = four.y;
      a_tile[i % depth + 2][i / depth] = four.z;
      a_tile[i % depth + 3][i / depth] = four.w;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // the tiles must be whole before anyone reads them
    // OpenCL cannot bound a kernel's registers. Unrolled, this loop takes so many that only one work-group fits.
#pragma unroll 1
    for (uint k = 0; k < depth; ++k) {
      float of_a[cells];
      float of_b[cells];
      for (uint i = 0; i < cells; i += 4) {
        vstore4(*four_at(&a_tile[k][place(i, y)]), 0, &of_a[i]);
        vstore4(*four_at(&b_tile[k][place(i, x)]), 0, &of_b[i]);
      }
      for (uint i = 0; i < cells; ++i) {
        for (uint j = 0; j < cells; ++j) sums[i][j] += of_a[i] * of_b[j];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // everyone must have read them before they are overwritten
  }
  for (uint i = 0; i < cells; ++i) {
    for (uint j = 0; j < cells; j += 4) store_four(&sums[i][j], c, top + place(i, y), left + place(j, x), rows, cols);
  }
}
