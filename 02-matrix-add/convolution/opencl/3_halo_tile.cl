// Step 3: a work-group first copies all the pixels that it needs into local memory.
//
// Those are its own tile, and a border as wide as the radius, which is called the halo. What lies outside the picture
// is stored as 0, so the sum needs no tests.
//
// Still slow because: each multiply-add loads a pixel from local memory, and a weight. See step 4.
//
// Parent: 2_constant_filter.cl

kernel void convolve(global const float* in, global float* out, constant float* filter, long rows, long cols,
                     int radius, uint tiles_across, local float* tile) {
  const uint2 item = (uint2)(get_local_id(0), get_local_id(1));
  const uint2 items = (uint2)(get_local_size(0), get_local_size(1));
  const int side = 2 * radius + 1;
  const long top = (long)((uint)get_group_id(0) / tiles_across) * items.y;
  const long left = (long)((uint)get_group_id(0) % tiles_across) * items.x;

  const uint height = items.y + 2 * radius;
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

  const long row = top + item.y;
  const long col = left + item.x;
  if (row >= rows || col >= cols) return;  // not earlier: these too had a part of the tile to load

  float sum = 0;
  for (int dy = 0; dy < side; ++dy) {
    for (int dx = 0; dx < side; ++dx) {
      sum += filter[dy * side + dx] * tile[(item.y + dy) * width + item.x + dx];
    }
  }
  out[row * cols + col] = sum;
}
