#include "fixed_point.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kmeans {

std::string find_lost_column(Shape shape, const std::vector<float>& points) {
  constexpr int fewest_bits = 16;  // for each point. Their roundings mostly cancel in a mean.
  constexpr std::size_t most_samples = 101;
  std::vector<float> largest(shape.dims);
  for (std::size_t first = 0; first < points.size(); first += shape.dims) {
    for (std::size_t d = 0; d < shape.dims; ++d) largest[d] = std::max(largest[d], std::abs(points[first + d]));
  }

  const std::size_t samples = std::min<std::size_t>(shape.n, most_samples);
  for (std::size_t d = 0; d < shape.dims; ++d) {
    std::vector<float> sizes;
    for (std::size_t i = 0; i < samples; ++i) sizes.push_back(std::abs(points[i * shape.n / samples * shape.dims + d]));
    std::erase(sizes, 0);  // any scale holds zero exactly
    if (sizes.empty()) continue;
    std::ranges::sort(sizes);
    const float typical = sizes[(sizes.size() - 1) / 2];
    if (typical >= std::ldexp(largest[d], fewest_bits - fixed_point_bits(shape))) continue;
    return fmt::format(
        "coordinate {} holds {:.3g} beside values near {:.3g}, too wide a range for its fixed-point sums", d,
        largest[d], typical);
  }
  return "";
}

}  // namespace kmeans
