// Covers the picture with tiles, one for each block, for CUDA and OpenCL alike.
#pragma once

#include <limits>
#include <numeric>
#include <string>

#include "harness/errors.hpp"
#include "harness/workspace.hpp"
#include "shape.hpp"

namespace convolution {

// A grid can be only 65,535 blocks high, but 2^31 - 1 wide. So the tiles are numbered row by row, in one dimension, and
// block b has the tile in row b / across and column b % across.
struct Tiles {
  Tiles(const Shape& shape, std::size_t height, std::size_t width) {
    const std::size_t in_a_row = gpulab::divide_up(static_cast<std::size_t>(shape.cols), width);
    const std::size_t in_all = in_a_row * gpulab::divide_up(static_cast<std::size_t>(shape.rows), height);
    if (in_all > std::numeric_limits<int>::max()) throw gpulab::Skip("it needs more blocks than a grid can have");
    across = static_cast<unsigned>(in_a_row);
    count = static_cast<unsigned>(in_all);
  }

  unsigned across;
  unsigned count;
};

// The blocks of a core step. They are a warp wide where their size allows.
struct Tiling {
  Tiling(const Shape& shape, unsigned block_size, unsigned pixels_per_thread = 1)
      : threads_x(std::gcd(block_size, 32U)),
        threads_y(block_size / threads_x),
        tiles(shape, std::size_t{threads_y} * pixels_per_thread, threads_x) {
    const std::size_t halo = 2 * static_cast<std::size_t>(shape.radius);
    bytes_with_halo = (std::size_t{threads_y} * pixels_per_thread + halo) * (threads_x + halo) * sizeof(float);
  }

  unsigned threads_x;
  unsigned threads_y;
  Tiles tiles;
  std::size_t bytes_with_halo;
};

// Declines a problem whose `part` is too large for one of the GPU's small memories.
inline void require_fit(const std::string& part, std::size_t bytes, const std::string& memory, std::size_t room) {
  if (bytes <= room) return;
  throw gpulab::Skip(part + " needs " + std::to_string(bytes) + " bytes of " + memory + " memory, and there are " +
                     std::to_string(room));
}

// Unrolled code grows with the square of the radius, and soon outgrows the GPU's cache for instructions.
inline constexpr int greatest_unrolled_radius = 7;

inline std::size_t require_unrolled_radius(const Shape& shape) {
  if (shape.radius <= greatest_unrolled_radius) return static_cast<std::size_t>(shape.radius);
  throw gpulab::Skip("it is unrolled only up to a radius of " + std::to_string(greatest_unrolled_radius));
}

}  // namespace convolution
