// Moves pixels into a work-group's tile, and the work-items' patches of sums out again.
//
// Global memory is read and written a float at a time, so a picture's rows need no alignment and may have any length.
// The file that includes this one defines HEIGHT and WIDTH, the size of the tile with its halo.

#define TILE_WIDTH (4 * LANES)
#define WARPS (TILE_HEIGHT / PATCH_HEIGHT)

// Which part of a tile lies inside the picture. It is worked out once, so that each load's test needs only 32 bits.
typedef struct {
  int first_y;
  int end_y;
  int first_x;
  int end_x;
} Overlap;

Overlap overlap_of(long rows, long cols, long top, long left, long height, long width) {
  const Overlap overlap = {clamp(-top, 0L, height), clamp(rows - top, 0L, height), clamp(-left, 0L, width),
                           clamp(cols - left, 0L, width)};
  return overlap;
}

bool has(Overlap overlap, int y, int x) {
  return y >= overlap.first_y && y < overlap.end_y && x >= overlap.first_x && x < overlap.end_x;
}

// The four floats of a 16-byte load go into an array, where a loop can index them.
void unpack(float4 quad, float* floats) {
  floats[0] = quad.x;
  floats[1] = quad.y;
  floats[2] = quad.z;
  floats[3] = quad.w;
}

#define DOWN ((HEIGHT + WARPS - 1) / WARPS)
#define ACROSS ((WIDTH + LANES - 1) / LANES)

// Fills the tile with the pixels from (top, left) on. A work-item starts all its loads before it stores the first,
// so that it waits for the memory only once.
void load_tile(local float* tile, global const float* restrict in, long rows, long cols, long top, long left) {
  const Overlap overlap = overlap_of(rows, cols, top, left, HEIGHT, WIDTH);
  const int lane = get_local_id(0);
  const int warp = get_local_id(1);
  float loaded[DOWN][ACROSS];
#pragma unroll
  for (int i = 0; i < DOWN; ++i) {
    const int y = warp + i * WARPS;
    const long first = (top + y) * cols + left + lane;
#pragma unroll
    for (int j = 0; j < ACROSS; ++j) loaded[i][j] = has(overlap, y, lane + j * LANES) ? in[first + j * LANES] : 0;
  }
#pragma unroll
  for (int i = 0; i < DOWN; ++i) {
    const int y = warp + i * WARPS;
#pragma unroll
    for (int j = 0; j < ACROSS; ++j) {
      if (y < HEIGHT && lane + j * LANES < WIDTH) tile[y * WIDTH + lane + j * LANES] = loaded[i][j];
    }
  }
}

// Straight from the patches, neighbouring work-items would write 16 bytes apart, so the sums pass through
// the tile, from which each work-item takes every 32nd.
void store_patches(const float4* sums, local float4* tile, global float* out, long rows, long cols, long top,
                   long left) {
  const int lane = get_local_id(0);
  const int first = get_local_id(1) * PATCH_HEIGHT;
  barrier(CLK_LOCAL_MEM_FENCE);  // others may still be reading the pixels that we are about to overwrite
#pragma unroll
  for (int p = 0; p < PATCH_HEIGHT; ++p) tile[(first + p) * (WIDTH / 4) + lane] = sums[p];
  barrier(CLK_LOCAL_MEM_FENCE);  // each work-item reads sums that others have stored

  const Overlap overlap = overlap_of(rows, cols, top, left, TILE_HEIGHT, TILE_WIDTH);
#pragma unroll
  for (int p = 0; p < PATCH_HEIGHT; ++p) {
    const int y = first + p;
    const long start = (top + y) * cols + left + lane;
#pragma unroll
    for (int x = 0; x < TILE_WIDTH; x += LANES) {
      if (y < overlap.end_y && lane + x < overlap.end_x) out[start + x] = ((local float*)tile)[y * WIDTH + lane + x];
    }
  }
}
