// The shape of a block, and how many blocks it takes to cover c, for CUDA and OpenCL alike.
#pragma once

#include <numeric>
#include <string>

#include "harness/errors.hpp"
#include "harness/workspace.hpp"

namespace matmul {

// A block is a warp wide where its size allows. The threads of a warp then differ only in x.
struct BlockShape {
  explicit BlockShape(unsigned threads) : x(std::gcd(threads, 32U)), y(threads / x) {}

  unsigned x;
  unsigned y;
};

// A grid can be 2^31 - 1 blocks wide, which is enough for any matrix that the program takes.
inline unsigned blocks_in_x(std::size_t cells, std::size_t per_block) {
  return static_cast<unsigned>(gpulab::divide_up(cells, per_block));
}

// It can be only 65,535 blocks high. A loop over the rest would bury a core step's idea, so the step declines.
inline unsigned blocks_in_y(std::size_t cells, std::size_t per_block) {
  const std::size_t blocks = gpulab::divide_up(cells, per_block);
  if (blocks > 65535)
    throw gpulab::Skip("its grid would be " + std::to_string(blocks) + " blocks high, of 65535 allowed");
  return static_cast<unsigned>(blocks);
}

}  // namespace matmul
