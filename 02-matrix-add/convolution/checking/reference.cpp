#include "checking/reference.hpp"

#include <cmath>

#include "checking/sums.hpp"
#include "harness/checking.hpp"
#include "harness/problem.hpp"

namespace convolution {
namespace {

// The most products that one pixel has inside the picture. The others are 0, and adding 0 rounds nothing.
double most_products(const Shape& shape) {
  return static_cast<double>(std::min<Index>(shape.side(), shape.rows) * std::min<Index>(shape.side(), shape.cols));
}

}  // namespace

// In whatever order n products are added, each is rounded at most n times. One more rounding is allowed for `expected`,
// and one for working out the tolerance itself.
double share_lost_to_rounding(const Shape& shape) {
  return std::pow(1 + gpulab::unit_roundoff, most_products(shape) + 2) - 1;
}

Reference::Reference(const Shape& shape, std::span<const float> in, std::span<const float> filter)
    : expected(in.size()), tolerance(in.size()) {
  for_each_sum(
      shape, [&](std::size_t i) { return double{in[i]}; }, [&](std::size_t j) { return double{filter[j]}; },
      [&](std::size_t i, double sum) { expected[i] = static_cast<float>(sum); });

  // OpenCL lets a device turn any product or sum that is below the normal floats into 0.
  const double underflow = 2 * most_products(shape) * gpulab::smallest_normal;
  const double share = share_lost_to_rounding(shape);
  for_each_sum(
      shape, [&](std::size_t i) { return std::abs(double{in[i]}); },
      [&](std::size_t j) { return std::abs(double{filter[j]}); },
      [&](std::size_t i, double magnitudes) { tolerance[i] = static_cast<float>(share * magnitudes + underflow); });
}

}  // namespace convolution
