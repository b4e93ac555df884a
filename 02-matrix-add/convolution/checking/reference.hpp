// The right answer for one channel, and how far from it a right variant can be.
#pragma once

#include <span>
#include <vector>

#include "shape.hpp"

namespace convolution {

// The most that rounding can change a pixel by, as a share of the sum of its products' magnitudes.
double share_lost_to_rounding(const Shape& shape);

struct Reference {
  Reference(const Shape& shape, std::span<const float> in, std::span<const float> filter);

  std::vector<float> expected;  // summed in float64, and then rounded
  std::vector<float> tolerance;
};

}  // namespace convolution
