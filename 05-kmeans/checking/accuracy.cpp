#include "checking/accuracy.hpp"

#include <fmt/format.h>

#include <numeric>

#include "checking/by_cluster.hpp"
#include "harness/accuracy.hpp"

namespace kmeans {
namespace {

// Each cluster's sum of squared distances to its mean. `Number` holds the points, and `Mean` the means.
template <class Mean, class Number>
std::vector<double> inertias(Shape shape, std::span<const Number> points, const std::vector<std::uint32_t>& labels) {
  std::vector<double> counts(shape.k);
  std::vector<long double> sums(shape.centroid_values());
  visit_by_cluster(shape, labels, [&](std::size_t i, std::size_t cluster) {
    ++counts[cluster];
    for (std::size_t d = 0; d < shape.dims; ++d) sums[cluster * shape.dims + d] += points[i * shape.dims + d];
  });
  std::vector<double> means(sums.size());
  for (std::size_t cluster = 0, value = 0; cluster < shape.k; ++cluster) {
    for (std::size_t d = 0; d < shape.dims; ++d, ++value)
      means[value] = static_cast<Mean>(sums[value] / std::max(counts[cluster], 1.0));
  }

  // Numbers that a program has worked out, such as 0.3 and 0.1 + 0.2, can be the same but for float64's own rounding.
  constexpr double float64_noise = 1e-14;
  std::vector<double> result(shape.k);
  visit_by_cluster(shape, labels, [&](std::size_t i, std::size_t cluster) {
    double sum = 0;
    for (std::size_t d = 0; d < shape.dims; ++d) {
      const double mean = means[cluster * shape.dims + d];
      const double gap = points[i * shape.dims + d] - mean;
      if (std::abs(gap) > float64_noise * std::abs(mean)) sum += gap * gap;
    }
    result[cluster] += sum;
  });
  return result;
}

}  // namespace

void require_accurate(Shape shape, std::span<const float> points, std::span<const double> before_rounding,
                      const std::vector<std::uint32_t>& labels) {
  const std::vector<double> found = inertias<float>(shape, points, labels);
  const std::vector<double> exact = before_rounding.empty() ? inertias<double>(shape, points, labels)
                                                            : inertias<double>(shape, before_rounding, labels);
  const char* cure = "a cluster is too narrow for the range that the points span; cluster each distant group by itself";

  const double found_sum = std::accumulate(found.begin(), found.end(), 0.0);
  const double exact_sum = std::accumulate(exact.begin(), exact.end(), 0.0);
  if (!gpulab::keeps_four_digits(found_sum, exact_sum))
    throw gpulab::lost_to_float32("the inertia", found_sum, exact_sum, cure);

  // A wide cluster can hide one whose points rounding has run together, and which might have been two.
  constexpr double visible_share = 0.01;
  for (std::size_t cluster = 0; cluster < shape.k; ++cluster) {
    if (std::abs(found[cluster] - exact[cluster]) > visible_share * exact[cluster])
      throw gpulab::lost_to_float32(fmt::format("the inertia of cluster {}", cluster), found[cluster], exact[cluster],
                                    cure);
  }
}

}  // namespace kmeans
