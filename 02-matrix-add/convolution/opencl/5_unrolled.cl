// Step 5: fix the radius and the work-group's shape at compile time, so that the compiler can unroll every loop.
//
// A work-item can then start all its loads for the tile before it waits for the first. In the sums no counters are
// left, each weight has a fixed address, and the window slides by giving the registers other names, which costs
// nothing. The price is that the program is compiled again for each radius.
//
// What remains: each load from local memory brings only one float. See expert/register_tiles.cl.
//
// Parent: 4_several_pixels.cl

#define ITEMS (ITEMS_X * ITEMS_Y)
#define SIDE (2 * RADIUS + 1)
#define HEIGHT (ITEMS_Y * PIXELS_PER_ITEM + 2 * RADIUS)
#define WIDTH (ITEMS_X + 2 * RADIUS)
#define TURNS ((HEIGHT * WIDTH + ITEMS - 1) / ITEMS)

kernel void convolve(global const float* in, global float* out, constant float* filter, long rows, long cols,
                     uint tiles_across) {
  const uint2 item = (uint2)(get_local_id(0), get_local_id(1));
  const long top = (long)((uint)get_group_id(0) / tiles_across) * ITEMS_Y * PIXELS_PER_ITEM;
  const long left = (long)((uint)get_group_id(0) % tiles_across) * ITEMS_X;

  local float tile[TURNS * ITEMS];  // a little too large, so that the last turn needs no test
#pragma unroll
  for (uint turn = 0; turn < TURNS; ++turn) {
    const uint i = turn * ITEMS + item.y * ITEMS_X + item.x;
    const long y = top + i / WIDTH - RADIUS;
    const long x = left + i % WIDTH - RADIUS;
    const bool is_inside = y >= 0 && y < rows && x >= 0 && x < cols;
    tile[i] = is_inside ? in[y * cols + x] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // each work-item reads pixels that others have stored

  const uint first = item.y * PIXELS_PER_ITEM;
  const long row = top + first;
  const long col = left + item.x;
  if (row >= rows || col >= cols) return;  // not earlier: these too had a part of the tile to load

  float sums[PIXELS_PER_ITEM] = {0};
#pragma unroll
  for (int dx = 0; dx < SIDE; ++dx) {
    local const float* column = &tile[first * WIDTH + item.x + dx];
    float window[PIXELS_PER_ITEM];  // the first move puts these in their places
    for (uint p = 1; p < PIXELS_PER_ITEM; ++p) window[p] = column[(p - 1) * WIDTH];
#pragma unroll
    for (int dy = 0; dy < SIDE; ++dy) {
      for (uint p = 1; p < PIXELS_PER_ITEM; ++p) window[p - 1] = window[p];
      window[PIXELS_PER_ITEM - 1] = column[(dy + PIXELS_PER_ITEM - 1) * WIDTH];
      const float weight = filter[dy * SIDE + dx];
      for (uint p = 0; p < PIXELS_PER_ITEM; ++p) sums[p] += weight * window[p];
    }
  }
  for (uint p = 0; p < PIXELS_PER_ITEM; ++p) {
    if (row + p < rows) out[(row + p) * cols + col] = sums[p];
  }
}
