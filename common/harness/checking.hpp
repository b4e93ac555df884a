// Parts for a lesson's check. Each comparison is written so that NaN fails it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

// The lowest index below `count` that is not right. `cost` is about how many numbers one index has to check.
template <class IsRight>
std::optional<std::size_t> first_failure(std::size_t count, const IsRight& is_right,
                                         [[maybe_unused]] std::size_t cost = 1) {
  std::size_t first = count;
#pragma omp parallel for reduction(min : first) if (count * cost > 100'000)
  for (std::size_t i = 0; i < count; ++i) {
    if (i < first && !is_right(i)) first = i;
  }
  return first < count ? std::optional(first) : std::nullopt;
}

// "c[7] is 2.5, expected 3". A value that is still the poison is called what it is: never written.
WrongAnswer mismatch(const std::string& where, double expected, float found, double tolerance = 0);

// The same for an index, a label or a count: "labels[7] is 2, expected 3".
WrongAnswer index_mismatch(const std::string& where, const std::string& expected, std::uint32_t found);

double sum_in_float64(std::span<const float> values);

// In float64, between two points of `dims` coordinates.
double squared_distance(const float* a, const float* b, std::size_t dims);

// The greatest less the least value of each coordinate.
std::vector<double> extents(std::span<const float> points, std::size_t dims);

// Throws InputError if squared distances between points with these extents would overflow a float, or vanish in one.
void require_squares_fit_float(const std::vector<double>& extents);

}  // namespace gpulab
