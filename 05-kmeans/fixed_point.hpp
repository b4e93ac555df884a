// Sums in fixed point: each coordinate is multiplied by a power of two, rounded, and added as a 64-bit integer.
//
// Adding integers is exact. So the order does not matter, every run gives the same bits, and a point that leaves a
// cluster can be taken out again without a trace. And every GPU can add integers atomically, in shared memory too.
//
// Each column has its own scale, the greatest at which all n points cannot overflow. 2^24 points leave 37 bits for
// each, where a float has 24: only values below 2^-12 of the column's largest are rounded at all.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "lloyd.hpp"

namespace kmeans {

// The bits that one point's coordinate may fill.
constexpr int fixed_point_bits(Shape shape) { return 62 - static_cast<int>(std::bit_width(shape.n)); }

// Rounds to the nearest whole number first, which loses far less than the float at the end does.
constexpr float mean_of(std::int64_t sum, std::uint32_t count, float scale) {
  const std::int64_t half = count / 2;
  const std::int64_t mean = (sum < 0 ? sum - half : sum + half) / count;
  return static_cast<float>(mean) / scale;
}

// One value can be so far above the rest of its column that they would keep too few bits. Says so, or else is empty.
std::string find_lost_column(Shape shape, const std::vector<float>& points);

}  // namespace kmeans
