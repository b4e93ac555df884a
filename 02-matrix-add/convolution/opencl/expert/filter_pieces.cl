// A filter of any size, one piece after another.
//
// The answer is the sum of the answers for the filter's pieces, and a piece needs only a small halo. So a work-group
// keeps its sums in registers, and for each piece loads the weights and the pixels that they meet into local memory.

#define HEIGHT (TILE_HEIGHT + PIECE_HEIGHT - 1)
#define WIDTH (TILE_WIDTH + PIECE_WIDTH)
#include "patches.cl"

// A piece is as wide as the work-group. What lies beyond the filter's last row or column is 0.
void load_piece(local float* piece, global const float* filter, int side, int first_dy, int first_dx) {
  const int lane = get_local_id(0);
  const int dx = first_dx + lane;
  for (int y = get_local_id(1); y < PIECE_HEIGHT; y += WARPS) {
    const int dy = first_dy + y;
    piece[y * PIECE_WIDTH + lane] = dy < side && dx < side ? filter[dy * side + dx] : 0;
  }
}

// The eight pixels of row y that a work-item's four sums meet under one quad of weights.
void load_row(float* row, local const float4* corner, int y) {
  unpack(corner[y * (WIDTH / 4)], row);
  unpack(corner[y * (WIDTH / 4) + 1], row + 4);
}

// Applies four columns of the piece, by sliding a window down the tile as step 4 does. Here the window is a ring, in
// which each new row replaces the oldest. Unrolling one trip round the ring makes every index a constant.
void add_columns(float4* sums, local const float4* tile, local const float4* piece, int rows, int quad) {
  local const float4* corner = tile + (int)get_local_id(1) * PATCH_HEIGHT * (WIDTH / 4) + (int)get_local_id(0) + quad;
  float ring[PATCH_HEIGHT][8];
#pragma unroll
  for (int y = 0; y < PATCH_HEIGHT - 1; ++y) load_row(ring[y], corner, y);
#pragma unroll 1
  for (int first = 0; first < rows; first += PATCH_HEIGHT) {
#pragma unroll
    for (int turn = 0; turn < PATCH_HEIGHT; ++turn) {
      const int dy = first + turn;
      if (dy >= rows) return;
      load_row(ring[(turn + PATCH_HEIGHT - 1) % PATCH_HEIGHT], corner, dy + PATCH_HEIGHT - 1);
      float weights[4];
      unpack(piece[dy * (PIECE_WIDTH / 4) + quad], weights);
#pragma unroll
      for (int dx = 0; dx < 4; ++dx) {
#pragma unroll
        for (int p = 0; p < PATCH_HEIGHT; ++p) {
          const float* four = ring[(turn + p) % PATCH_HEIGHT] + dx;
          sums[p] += weights[dx] * (float4)(four[0], four[1], four[2], four[3]);
        }
      }
    }
  }
}

kernel __attribute__((reqd_work_group_size(LANES, WARPS, 1))) void convolve(global const float* restrict in,
                                                                            global float* restrict out,
                                                                            global const float* filter, long rows,
                                                                            long cols, int radius, uint tiles_across) {
  local float4 tile[HEIGHT * WIDTH / 4];
  local float4 piece[PIECE_HEIGHT * PIECE_WIDTH / 4];
  const int side = 2 * radius + 1;
  const long top = (long)((uint)get_group_id(0) / tiles_across) * TILE_HEIGHT;
  const long left = (long)((uint)get_group_id(0) % tiles_across) * TILE_WIDTH;

  float4 sums[PATCH_HEIGHT];
#pragma unroll
  for (int p = 0; p < PATCH_HEIGHT; ++p) sums[p] = 0;
  // Weights that meet only the zeros outside the picture add nothing, so the pieces need not cover them.
  const long last_row = min(top + TILE_HEIGHT, rows) - 1;
  const long last_col = min(left + TILE_WIDTH, cols) - 1;
  const int first_dy = max(radius - last_row, 0L);
  const int first_dx = max(radius - last_col, 0L);
  const int end_dy = min(radius + rows - top, (long)side);
  const int end_dx = min(radius + cols - left, (long)side);
  for (int dy = first_dy; dy < end_dy; dy += PIECE_HEIGHT) {
    for (int dx = first_dx; dx < end_dx; dx += PIECE_WIDTH) {
      barrier(CLK_LOCAL_MEM_FENCE);  // others may still be reading the piece before
      load_piece((local float*)piece, filter, side, dy, dx);
      load_tile((local float*)tile, in, rows, cols, top + dy - radius, left + dx - radius);
      barrier(CLK_LOCAL_MEM_FENCE);  // each work-item reads what others have stored
      const int piece_rows = min(PIECE_HEIGHT, end_dy - dy);
      const int piece_cols = min(PIECE_WIDTH, end_dx - dx);
#pragma unroll 1
      for (int quad = 0; 4 * quad < piece_cols; ++quad) add_columns(sums, tile, piece, piece_rows, quad);
    }
  }
  store_patches(sums, tile, out, rows, cols, top, left);
}
