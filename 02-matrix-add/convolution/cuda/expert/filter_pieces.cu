// A filter of any size, one piece after another.
//
// The answer is the sum of the answers for the filter's pieces, and a piece needs only a small halo. So a block keeps
// its sums in registers, and for each piece loads the weights and the pixels that they meet into shared memory.
#include "../job.hpp"
#include "patches.cuh"

namespace convolution::cuda {
namespace {

using namespace expert;

constexpr int patch_height = piece_patch_height;
constexpr int warps = tile_height / patch_height;
constexpr int block_size = lanes * warps;

using Tile = float[tile_height + piece_height - 1][tile_width + piece_width];
using Piece = float[piece_height][piece_width];

// What lies beyond the filter's last row or column is 0.
__device__ void load_piece(Piece& piece, const float* filter, int side, int first_dy, int first_dx) {
  static_assert(piece_width == lanes);
  const int dx = first_dx + static_cast<int>(threadIdx.x);
  for (int y = static_cast<int>(threadIdx.y); y < piece_height; y += warps) {
    const int dy = first_dy + y;
    piece[y][threadIdx.x] = dy < side && dx < side ? filter[dy * side + dx] : 0;
  }
}

// The eight pixels of row y that a thread's four sums meet under one quad of weights.
__device__ void load_row(Quad (&row)[2], const Tile& tile, int y, int quad) {
  const Quad* first = reinterpret_cast<const Quad*>(tile[threadIdx.y * patch_height + y]) + threadIdx.x + quad;
  row[0] = first[0];
  row[1] = first[1];
}

// Applies four columns of the piece, by sliding a window down the tile as step 4 does. Here the window is a ring, in
// which each new row replaces the oldest. Unrolling one trip round the ring makes every index a constant.
__device__ void add_columns(Quad (&sums)[patch_height], const Tile& tile, const Piece& piece, int rows, int quad) {
  Quad ring[patch_height][2];
#pragma unroll
  for (int y = 0; y < patch_height - 1; ++y) load_row(ring[y], tile, y, quad);
#pragma unroll 1
  for (int first = 0; first < rows; first += patch_height) {
#pragma unroll
    for (int turn = 0; turn < patch_height; ++turn) {
      const int dy = first + turn;
      if (dy >= rows) return;
      load_row(ring[(turn + patch_height - 1) % patch_height], tile, dy + patch_height - 1, quad);
      const Quad weights = reinterpret_cast<const Quad*>(piece[dy])[quad];
#pragma unroll
      for (int dx = 0; dx < 4; ++dx) {
#pragma unroll
        for (int p = 0; p < patch_height; ++p) {
          const Quad* pixels = ring[(turn + p) % patch_height];
#pragma unroll
          for (int x = 0; x < 4; ++x) sums[p].at[x] += weights.at[dx] * pixels[(x + dx) / 4].at[(x + dx) % 4];
        }
      }
    }
  }
}

__global__ void __launch_bounds__(block_size, 1) convolve(const float* __restrict__ in, float* __restrict__ out,
                                                          const float* filter, Shape shape, unsigned tiles_across) {
  alignas(Quad) __shared__ Tile tile;
  alignas(Quad) __shared__ Piece piece;
  const int side = 2 * shape.radius + 1;
  const Index top = Index{blockIdx.x / tiles_across} * tile_height;
  const Index left = Index{blockIdx.x % tiles_across} * tile_width;

  Quad sums[patch_height] = {};
  // Weights that meet only the zeros outside the picture add nothing, so the pieces need not cover them.
  const Index last_row = top + clamp_to(shape.rows - top, tile_height) - 1;
  const Index last_col = left + clamp_to(shape.cols - left, tile_width) - 1;
  const int first_dy = clamp_to(shape.radius - last_row, side);
  const int first_dx = clamp_to(shape.radius - last_col, side);
  const int end_dy = clamp_to(shape.radius + shape.rows - top, side);
  const int end_dx = clamp_to(shape.radius + shape.cols - left, side);
  for (int dy = first_dy; dy < end_dy; dy += piece_height) {
    for (int dx = first_dx; dx < end_dx; dx += piece_width) {
      __syncthreads();  // other threads may still be reading the piece before
      load_piece(piece, filter, side, dy, dx);
      load_tile<warps>(tile, in, shape, top + dy - shape.radius, left + dx - shape.radius);
      __syncthreads();  // each thread reads what others have stored
      const int rows = min(piece_height, end_dy - dy);
      const int cols = min(piece_width, end_dx - dx);
#pragma unroll 1
      for (int quad = 0; 4 * quad < cols; ++quad) add_columns(sums, tile, piece, rows, quad);
    }
  }
  store_patches(sums, tile, out, shape, top, left);
}

}  // namespace

Plan filter_pieces(const Job& job, Workspace& /*gpu*/) {
  const Tiles tiles(job.shape, tile_height, tile_width);
  return {[=] {
    for (const Job::Arrays& channel : job.channels) {
      convolve<<<tiles.count, dim3(lanes, warps)>>>(channel.in, channel.out, job.filter, job.shape, tiles.across);
    }
  }};
}

}  // namespace convolution::cuda
