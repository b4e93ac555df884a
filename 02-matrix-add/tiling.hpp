// Covers a rectangle with two-dimensional blocks, for CUDA and OpenCL alike.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "harness/workspace.hpp"

namespace matrix_add {

struct Tiling {
  // A block is a warp wide where its size allows. The threads of a warp then differ only in x.
  Tiling(std::size_t width, std::size_t height, unsigned block_size)
      : threads_x(std::gcd(block_size, 32U)),
        threads_y(block_size / threads_x),
        blocks_x(gpulab::divide_up(width, threads_x)),
        blocks_y(static_cast<unsigned>(std::min(gpulab::divide_up(height, threads_y), most_blocks_y))) {}

  // A grid can be 2^31 - 1 blocks wide but only this many high, so a kernel must loop in y.
  static constexpr std::size_t most_blocks_y = 65535;

  unsigned threads_x;
  unsigned threads_y;
  std::size_t blocks_x;
  unsigned blocks_y;
};

}  // namespace matrix_add
