// Step 2: keep the filter in constant memory, whose cache is made for work-items that all read the same address.
//
// In OpenCL that takes one word, `constant`. The host passes the same buffer as before.
//
// Still slow because: each multiply-add still needs a test for the edges, an address and a load. See step 3.
//
// Parent: 1_thread_per_pixel.cl

kernel void convolve(global const float* in, global float* out, constant float* filter, long rows, long cols,
                     int radius, uint tiles_across) {
  const int side = 2 * radius + 1;
  const long top = (long)((uint)get_group_id(0) / tiles_across) * get_local_size(1);
  const long left = (long)((uint)get_group_id(0) % tiles_across) * get_local_size(0);
  const long row = top + get_local_id(1);
  const long col = left + get_local_id(0);
  if (row >= rows || col >= cols) return;

  float sum = 0;
  for (int dy = 0; dy < side; ++dy) {
    const long y = row + dy - radius;
    if (y < 0 || y >= rows) continue;
    for (int dx = 0; dx < side; ++dx) {
      const long x = col + dx - radius;
      if (x >= 0 && x < cols) sum += filter[dy * side + dx] * in[y * cols + x];
    }
  }
  out[row * cols + col] = sum;
}
