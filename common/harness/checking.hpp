// Parts for a lesson's check. Each comparison is written so that NaN fails it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "harness/errors.hpp"

namespace gpulab {

inline constexpr double smallest_normal = std::numeric_limits<float>::min();

inline bool fits_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

inline bool is_within(double found, double expected, double tolerance) {
  return std::abs(found - expected) <= tolerance;
}

// One float addition or multiplication has exactly one right result, so it needs no tolerance. The exception is a
// result below the normal floats, which OpenCL lets a device turn into zero.
inline bool is_correctly_rounded(float found, double exact) {
  return found == static_cast<float>(exact) || (found == 0 && std::abs(exact) < smallest_normal);
}

// The lowest index below `count` that is not right.
template <class IsRight>
std::optional<std::size_t> first_failure(std::size_t count, const IsRight& is_right) {
  std::size_t first = count;
#pragma omp parallel for reduction(min : first) if (count > 100'000)
  for (std::size_t i = 0; i < count; ++i) {
    if (i < first && !is_right(i)) first = i;
  }
  return first < count ? std::optional(first) : std::nullopt;
}

// "c[7] is 2.5, expected 3". A value that is still the poison is called what it is: never written.
WrongAnswer mismatch(const std::string& where, double expected, float found, double tolerance = 0);

double sum_in_float64(std::span<const float> values);

}  // namespace gpulab
