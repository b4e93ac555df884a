#include "harness/random.hpp"

#include <cmath>
#include <numbers>

namespace gpulab {

float Random::normal(std::uint64_t index) const {
  // Box and Muller's transform. Taking 1 - u keeps the logarithm away from zero.
  const double radius = std::sqrt(-2 * std::log(1.0 - uniform(2 * index)));
  return static_cast<float>(radius * std::cos(2 * std::numbers::pi * uniform(2 * index + 1)));
}

std::vector<float> Random::uniform_array(std::size_t count) const {
  std::vector<float> values(count);
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) values[i] = uniform(i);
  return values;
}

std::vector<float> Random::normal_array(std::size_t count) const {
  std::vector<float> values(count);
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i) values[i] = normal(i);
  return values;
}

}  // namespace gpulab
