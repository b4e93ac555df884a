#include "steps.hpp"

#include <fmt/core.h>

#include "harness/errors.hpp"

namespace kmeans {
namespace {

// Checking m iterations runs m^2 / 2 of them. This many pairs of coordinates take one core about a second.
constexpr double most_pairs_for_all = 1e9;

// A variant that adds floats atomically can take another path on each run. Its runs then say nothing of each other.
bool repeats_itself(const CentroidsAfter& centroids_after, std::uint32_t iterations, const std::vector<float>& before) {
  constexpr int tries = 5;
  for (int again = 0; again < tries; ++again) {
    if (centroids_after(iterations) != before) return false;
  }
  return true;
}

}  // namespace

std::string check_steps(Shape shape, const Checker& checker, const Clustering& end,
                        const CentroidsAfter& centroids_after) try {
  const std::uint32_t last = end.iterations[0];
  const bool checks_all = last <= 2 || 0.5 * last * last * shape.n * shape.k * shape.dims <= most_pairs_for_all;
  std::vector<float> after = centroids_after(0);
  for (std::uint32_t step = 1; step <= last; ++step) {
    if (step > 1 && !checks_all && step < last) {
      step = last;
      after = centroids_after(last - 1);
    }
    const std::vector<float> before = after;
    after = step == last ? end.centroids : centroids_after(step);
    const std::optional<std::string> fault = checker.fault_in_step(before, after);
    if (!fault) continue;
    if (step == 1 ||
        (repeats_itself(centroids_after, step - 1, before) && repeats_itself(centroids_after, step, after))) {
      throw gpulab::WrongAnswer(fmt::format("in iteration {}, a centroid did not move to its mean: {}", step, *fault));
    }
    return ", but not in each iteration, as its runs differ from each other";
  }
  return checks_all ? ", in every iteration" : ", in the first and the last iteration";
} catch (const gpulab::Skip& skip) {
  return fmt::format(", at its end only, as it would not run again ({})", skip.what());
}

}  // namespace kmeans
