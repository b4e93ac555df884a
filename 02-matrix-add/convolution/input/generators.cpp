#include "input/generators.hpp"

#include <cmath>
#include <numeric>

#include "harness/random.hpp"
#include "shape.hpp"

namespace convolution {

Picture test_card(std::size_t rows, std::size_t cols, std::uint64_t seed) {
  constexpr std::size_t square = 32;
  constexpr std::size_t between_discs = 6 * square;
  constexpr float disc_radius = 60;
  const auto from_centre = [](std::size_t place) {
    return static_cast<float>(place % between_discs) - float{between_discs} / 2;
  };
  Picture card{rows, cols, {}, {}};
  Channel& greys = card.channels.emplace_back(gpulab::Random(seed, 0).uniform_array(rows * cols));
#pragma omp parallel for if (greys.size() > 100'000)
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t col = 0; col < cols; ++col) {
      const bool is_light_square = (row / square + col / square) % 2 == 1;
      const float y = from_centre(row);
      const float x = from_centre(col);
      const bool is_in_disc = y * y + x * x < disc_radius * disc_radius;
      float& grey = greys[row * cols + col];
      grey = 32 * grey + (is_light_square ? 80.0F : 0.0F) + (is_in_disc ? 140.0F : 0.0F);
    }
  }
  return card;
}

std::vector<float> blur_filter(int radius) {
  if (radius == 0) return {1};
  std::vector<double> bell;
  for (int distance = -radius; distance <= radius; ++distance) {
    const double deviations = 2.0 * distance / radius;
    bell.push_back(std::exp(-deviations * deviations / 2));
  }
  const double total = std::accumulate(bell.begin(), bell.end(), 0.0);
  std::vector<float> filter;
  filter.reserve(bell.size() * bell.size());
  for (const double down : bell) {
    for (const double across : bell) filter.push_back(static_cast<float>(down * across / (total * total)));
  }
  return filter;
}

std::vector<float> uneven_filter(int radius) {
  std::vector<float> filter = gpulab::Random(1, 1).uniform_array(Shape{0, 0, radius}.weights());
  for (float& weight : filter) weight = weight < 0.5F ? weight - 1 : weight;
  return filter;
}

}  // namespace convolution
