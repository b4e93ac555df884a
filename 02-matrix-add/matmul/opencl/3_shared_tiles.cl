// Step 3: a work-group copies a tile of a and a tile of b into local memory, and all its work-items use the copies.
//
// Each work-item fetches two numbers from global memory for every 16 multiplications, and not for every one.
//
// Still slow because: every multiplication now needs two loads from local memory. See step 4.
//
// Parent: 2_coalesced.cl

enum {
  tile = 16,
};

__attribute__((reqd_work_group_size(tile, tile, 1)))  //
kernel void multiply(global const float* a, global const float* b, global float* c, ulong rows, ulong inner,
                     ulong cols) {
  local float a_tile[tile][tile];
  local float b_tile[tile][tile];
  const uint x = get_local_id(0);
  const uint y = get_local_id(1);
  const ulong col = get_group_id(0) * tile + x;
  const ulong row = get_group_id(1) * tile + y;

  // A work-item with no cell must stay, since it copies numbers that other work-items need.
  float sum = 0;
  for (ulong first = 0; first < inner; first += tile) {
    // Past the edge of a matrix there are zeros, which add nothing.
    a_tile[y][x] = row < rows && first + x < inner ? a[row * inner + first + x] : 0;
    b_tile[y][x] = first + y < inner && col < cols ? b[(first + y) * cols + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // the tiles must be whole before anyone reads them
    for (uint k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);  // everyone must have read them before they are overwritten
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}
