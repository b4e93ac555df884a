// Each work-item keeps a patch of sums in registers, four pixels wide, and all its loops are unrolled.
//
// It takes each row of pixels from local memory once, in 16-byte loads, and uses it for every sum that it belongs to.
// Few instructions are then anything but multiply-adds, and one work-group's arithmetic hides the others' waits.

#define SIDE (2 * RADIUS + 1)
#define MARGIN ((RADIUS + 3) / 4 * 4)  // the halo to the left and the right, in whole quads of four pixels
#define HEIGHT (TILE_HEIGHT + 2 * RADIUS)
#define WIDTH (TILE_WIDTH + 2 * MARGIN)
#include "patches.cl"

// As in expert/layout.hpp.
typedef struct {
  float weights[GREATEST_SIDE * GREATEST_SIDE];
} SmallFilter;

// Row y of the pixels meets row p of the patch with row y - p of the filter. The compiler drops each test once it has
// unrolled the loops.
void add_products(float4* sums, local const float4* tile, const float* weights) {
  local const float4* corner = tile + (int)get_local_id(1) * PATCH_HEIGHT * (WIDTH / 4) + (int)get_local_id(0);
#pragma unroll
  for (int y = 0; y < PATCH_HEIGHT + SIDE - 1; ++y) {
    float pixels[4 + 2 * MARGIN];
#pragma unroll
    for (int q = 0; q < 1 + MARGIN / 2; ++q) unpack(corner[y * (WIDTH / 4) + q], pixels + 4 * q);
#pragma unroll
    for (int p = 0; p < PATCH_HEIGHT; ++p) {
      if (y < p || y - p >= SIDE) continue;
#pragma unroll
      for (int dx = 0; dx < SIDE; ++dx) {
        const float* four = pixels + MARGIN - RADIUS + dx;
        sums[p] += weights[(y - p) * SIDE + dx] * (float4)(four[0], four[1], four[2], four[3]);
      }
    }
  }
}

kernel __attribute__((reqd_work_group_size(LANES, WARPS, 1))) void convolve(global const float* restrict in,
                                                                            global float* restrict out,
                                                                            const SmallFilter filter, long rows,
                                                                            long cols, uint tiles_across) {
  local float4 tile[HEIGHT * WIDTH / 4];
  const long top = (long)((uint)get_group_id(0) / tiles_across) * TILE_HEIGHT;
  const long left = (long)((uint)get_group_id(0) % tiles_across) * TILE_WIDTH;

  load_tile((local float*)tile, in, rows, cols, top - RADIUS, left - MARGIN);
  barrier(CLK_LOCAL_MEM_FENCE);  // each work-item reads pixels that others have stored

  float4 sums[PATCH_HEIGHT];
#pragma unroll
  for (int p = 0; p < PATCH_HEIGHT; ++p) sums[p] = 0;
  add_products(sums, tile, filter.weights);
  store_patches(sums, tile, out, rows, cols, top, left);
}
