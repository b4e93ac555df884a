// The sizes of a picture and of its filter.
#pragma once

#include <cstddef>
#include <cstdint>

namespace convolution {

// It is signed, because a filter reaches past the first row and column. It has 64 bits, for pictures of any size.
using Index = std::int64_t;

struct Shape {
  // The filter is a square of side by side weights, stored row by row.
  constexpr int side() const { return 2 * radius + 1; }
  constexpr std::size_t weights() const { return static_cast<std::size_t>(side()) * static_cast<std::size_t>(side()); }
  constexpr std::size_t pixels() const { return static_cast<std::size_t>(rows * cols); }

  Index rows;
  Index cols;
  int radius;
};

// With this radius, an int can still count the filter's weights.
inline constexpr int greatest_radius = 16383;

}  // namespace convolution
