// Wide loads need every row to start at a multiple of 16 bytes, and a loop with no tests needs `inner` to be a whole
// number of steps. A matrix that is not so is first copied, with zeros added. That costs N^2 steps, beside N^3.
#pragma once

#include "harness/workspace.hpp"
#include "shape.hpp"

namespace matmul {

// The shape of the copies: a is rows by inner, and b is inner by cols.
inline Shape padded(const Shape& shape, std::size_t depth, std::size_t numbers_in_16_bytes) {
  return {shape.rows, gpulab::divide_up(shape.inner, depth) * depth,
          gpulab::divide_up(shape.cols, numbers_in_16_bytes) * numbers_in_16_bytes};
}

}  // namespace matmul
