// The sizes that the expert GPU steps use, in CUDA and in OpenCL. They were chosen by measuring on an H100.
#pragma once

#include <algorithm>
#include <span>

#include "tiling.hpp"

namespace convolution::expert {

// A warp spans the tile, with four pixels for each lane. A block's warps lie one below another.
inline constexpr int lanes = 32;
inline constexpr int tile_width = 4 * lanes;
inline constexpr int tile_height = 32;

// A taller patch reuses each pixel more often, but with a large filter its unrolled code would be too long.
constexpr int unrolled_patch_height(int radius) { return radius <= 3 ? 8 : 4; }

// filter-pieces works through the filter in pieces of this size. With its tile, one fits in 32 KiB.
inline constexpr int piece_height = 16;
inline constexpr int piece_width = 32;
inline constexpr int piece_patch_height = 8;

// A filter that travels as an argument of the kernel. Arguments lie in constant memory, so it needs no copy of its own.
struct SmallFilter {
  static constexpr std::size_t greatest_side = 2 * greatest_unrolled_radius + 1;

  explicit SmallFilter(std::span<const float> filter) { std::ranges::copy(filter, weights); }

  float weights[greatest_side * greatest_side] = {};
};

}  // namespace convolution::expert
