// Moves pixels into a block's tile, and the threads' patches of sums out again.
//
// Global memory is read and written a float at a time, so a picture's rows need no alignment and may have any length.
#pragma once

#include "expert/layout.hpp"

namespace convolution::expert {

// Four neighbours in a row. One 16-byte access moves them all.
struct alignas(16) Quad {
  float at[4];
};

__device__ inline int clamp_to(Index value, int most) {
  return value < 0 ? 0 : static_cast<int>(value < most ? value : most);
}

// Which part of a tile lies inside the picture. It is worked out once, so that each load's test needs only 32 bits.
struct Overlap {
  __device__ Overlap(const Shape& shape, Index top, Index left, int height, int width)
      : first_y(clamp_to(-top, height)),
        end_y(clamp_to(shape.rows - top, height)),
        first_x(clamp_to(-left, width)),
        end_x(clamp_to(shape.cols - left, width)) {}

  __device__ bool has(int y, int x) const { return y >= first_y && y < end_y && x >= first_x && x < end_x; }

  int first_y;
  int end_y;
  int first_x;
  int end_x;
};

// Fills the tile with the pixels from (top, left) on. A thread starts all its loads before it stores the first,
// so that it waits for the memory only once.
template <int warps, int height, int width>
__device__ void load_tile(float (&tile)[height][width], const float* in, const Shape& shape, Index top, Index left) {
  constexpr int down = (height + warps - 1) / warps;
  constexpr int across = (width + lanes - 1) / lanes;
  const Overlap overlap(shape, top, left, height, width);
  const int lane = static_cast<int>(threadIdx.x);
  const int warp = static_cast<int>(threadIdx.y);
  float loaded[down][across];
#pragma unroll
  for (int i = 0; i < down; ++i) {
    const int y = warp + i * warps;
    const Index first = (top + y) * shape.cols + left + lane;
#pragma unroll
    for (int j = 0; j < across; ++j) loaded[i][j] = overlap.has(y, lane + j * lanes) ? in[first + Index{j} * lanes] : 0;
  }
#pragma unroll
  for (int i = 0; i < down; ++i) {
    const int y = warp + i * warps;
#pragma unroll
    for (int j = 0; j < across; ++j) {
      if (y < height && lane + j * lanes < width) tile[y][lane + j * lanes] = loaded[i][j];
    }
  }
}

// Straight from the patches, the lanes would write 16 bytes apart, so the sums pass through the tile, from which
// each lane takes every 32nd.
template <int patch_height, int height, int width>
__device__ void store_patches(const Quad (&sums)[patch_height], float (&tile)[height][width], float* out,
                              const Shape& shape, Index top, Index left) {
  const int lane = static_cast<int>(threadIdx.x);
  const int first = static_cast<int>(threadIdx.y) * patch_height;
  __syncthreads();  // other warps may still be reading the pixels that we are about to overwrite
#pragma unroll
  for (int p = 0; p < patch_height; ++p) reinterpret_cast<Quad*>(tile[first + p])[lane] = sums[p];
  __syncwarp();  // a lane reads what other lanes of its warp have stored

  const Overlap overlap(shape, top, left, tile_height, tile_width);
#pragma unroll
  for (int p = 0; p < patch_height; ++p) {
    const int y = first + p;
    const Index start = (top + y) * shape.cols + left + lane;
#pragma unroll
    for (int x = 0; x < tile_width; x += lanes) {
      if (y < overlap.end_y && lane + x < overlap.end_x) out[start + x] = tile[y][lane + x];
    }
  }
}

}  // namespace convolution::expert
