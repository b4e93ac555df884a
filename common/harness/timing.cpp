#include "harness/timing.hpp"

#include <algorithm>
#include <cmath>

namespace gpulab {
namespace {

constexpr double noisy_spread = 0.05;
constexpr double settled_error = 0.005;
constexpr std::size_t fewest_samples = 3;
constexpr std::size_t fewest_to_settle = 10;
constexpr std::size_t most_samples = 200;
constexpr double budget_ms = 100;

}  // namespace

double Timing::quantile(double share) const {
  std::vector<double> sorted = samples;
  std::ranges::sort(sorted);
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

double Timing::spread() const { return median() > 0 ? (quantile(0.75) - quantile(0.25)) / 2 / median() : 0; }

bool Timing::is_noisy() const { return spread() > noisy_spread; }

bool Timing::is_enough(double elapsed_ms) const {
  if (samples.size() < fewest_samples) return false;
  if (samples.size() >= most_samples || elapsed_ms > budget_ms) return true;
  // For bell-shaped noise, the median's standard error is 1.86 spreads over the root of the count.
  const double median_error = 1.86 * spread() / std::sqrt(static_cast<double>(samples.size()));
  return samples.size() >= fewest_to_settle && median_error < settled_error;
}

}  // namespace gpulab
