// The filter's sums, with any kind of number. The check and the test of a user's table are both made from them.
#pragma once

#include <algorithm>
#include <array>

#include "shape.hpp"

namespace convolution {

// Calls take(i, sum) for each pixel, from several threads. pixel(i) and weight(j) give the numbers, and the type of
// their product is that of the sum.
template <class Pixel, class Weight, class Take>
void for_each_sum(const Shape& shape, const Pixel& pixel, const Weight& weight, const Take& take) {
  constexpr Index span = 512;  // the pixels of a row whose sums grow together, so that they stay in the cache
  const Index radius = shape.radius;
  const Index spans = (shape.cols + span - 1) / span;
#pragma omp parallel for if (shape.pixels() * shape.weights() > 1'000'000)
  for (Index part = 0; part < shape.rows * spans; ++part) {
    const Index row = part / spans;
    const Index first = part % spans * span;
    const Index end = std::min(first + span, shape.cols);
    std::array<decltype(pixel(0) * weight(0)), span> room;
    auto* sums = room.data();
    std::fill(sums, sums + (end - first), 0);

    for (Index y = std::max<Index>(row - radius, 0); y <= std::min(row + radius, shape.rows - 1); ++y) {
      for (Index shift = std::max(-radius, 1 - end); shift <= std::min(radius, shape.cols - 1 - first); ++shift) {
        const auto factor = weight(static_cast<std::size_t>((y - row + radius) * shape.side() + shift + radius));
        const Index stop = std::min(end, shape.cols - shift);
        for (Index col = std::max(first, -shift); col < stop; ++col) {
          sums[col - first] += factor * pixel(static_cast<std::size_t>(y * shape.cols + col + shift));
        }
      }
    }
    for (Index col = first; col < end; ++col) take(static_cast<std::size_t>(row * shape.cols + col), sums[col - first]);
  }
}

}  // namespace convolution
