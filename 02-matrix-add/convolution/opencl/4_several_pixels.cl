// Step 4: each work-item computes several pixels, one below another.
//
// It keeps a window of pixels in registers, and slides that down a column. Each move loads one new pixel and one
// weight, and those serve all the sums. The tile is also taller, so less of it is halo.
//
// Still slow because: the tile is filled one load after another, and counting the loops and moving the window take
// many instructions. See step 5.
//
// Parent: 3_halo_tile.cl

kernel void convolve(global const float* in, global float* out, constant float* filter, long rows, long cols,
                     int radius, uint tiles_across, local float* tile) {
  const uint2 item = (uint2)(get_local_id(0), get_local_id(1));
  const uint2 items = (uint2)(get_local_size(0), get_local_size(1));
  const int side = 2 * radius + 1;
  const long top = (long)((uint)get_group_id(0) / tiles_across) * items.y * PIXELS_PER_ITEM;
  const long left = (long)((uint)get_group_id(0) % tiles_across) * items.x;

  const uint height = items.y * PIXELS_PER_ITEM + 2 * radius;
  const uint width = items.x + 2 * radius;
  for (uint i = item.y; i < height; i += items.y) {
    for (uint j = item.x; j < width; j += items.x) {
      const long y = top + i - radius;
      const long x = left + j - radius;
      const bool is_inside = y >= 0 && y < rows && x >= 0 && x < cols;
      tile[i * width + j] = is_inside ? in[y * cols + x] : 0;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // each work-item reads pixels that others have stored

  const uint first = item.y * PIXELS_PER_ITEM;
  const long row = top + first;
  const long col = left + item.x;
  if (row >= rows || col >= cols) return;  // not earlier: these too had a part of the tile to load

  float sums[PIXELS_PER_ITEM] = {0};
  for (int dx = 0; dx < side; ++dx) {
    local const float* column = &tile[first * width + item.x + dx];
    float window[PIXELS_PER_ITEM];  // the first move puts these in their places
    for (uint p = 1; p < PIXELS_PER_ITEM; ++p) window[p] = column[(p - 1) * width];
    for (int dy = 0; dy < side; ++dy) {
      for (uint p = 1; p < PIXELS_PER_ITEM; ++p) window[p - 1] = window[p];
      window[PIXELS_PER_ITEM - 1] = column[(dy + PIXELS_PER_ITEM - 1) * width];
      const float weight = filter[dy * side + dx];
      for (uint p = 0; p < PIXELS_PER_ITEM; ++p) sums[p] += weight * window[p];
    }
  }
  for (uint p = 0; p < PIXELS_PER_ITEM; ++p) {
    if (row + p < rows) out[(row + p) * cols + col] = sums[p];
  }
}
