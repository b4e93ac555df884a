#include "checking/checker.hpp"

#include <fmt/format.h>

#include "checking/by_cluster.hpp"
#include "checking/distances.hpp"
#include "harness/checking.hpp"
#include "harness/problem.hpp"

namespace kmeans {
namespace {

constexpr std::uint32_t no_cluster = UINT32_MAX;

// For each value of a centroid, the sum of its distances to the points that rounding could give to it, or to another.
template <class FarthestRival>
std::vector<double> pulls_on(const std::vector<float>& expected, Shape shape, std::span<const float> points,
                             const std::vector<std::size_t>& unsure, const Distances& distances,
                             const FarthestRival& farthest_rival) {
  std::vector<double> sums(expected.size());
#pragma omp parallel if (unsure.size() > 100)
  {
    std::vector<double> my_sums(sums.size());
#pragma omp for nowait
    for (const std::size_t i : unsure) {
      const float* point = &points[i * shape.dims];
      const std::vector<double> squared = distances.squared_distances(point);
      const double limit = farthest_rival(std::sqrt(std::ranges::min(squared)));
      for (std::size_t cluster = 0; cluster < shape.k; ++cluster) {
        if (squared[cluster] > limit * limit) continue;
        for (std::size_t d = 0, value = cluster * shape.dims; d < shape.dims; ++d, ++value) {
          my_sums[value] += std::abs(double{point[d]} - expected[value]);
        }
      }
    }
#pragma omp critical
    for (std::size_t value = 0; value < sums.size(); ++value) sums[value] += my_sums[value];
  }
  return sums;
}

}  // namespace

Checker::Checker(Shape shape, Stopping stopping, std::span<const float> points, const std::vector<float>& start,
                 bool by_properties)
    : shape_(shape),
      stopping_(stopping),
      points_(points),
      mean_tolerances_(gpulab::extents(points, shape.dims)),
      reference_{std::vector<std::uint32_t>(shape.n), start} {
  // A mean may be off by its rounding to float, and by what an accurate sum of offsets within the data can lose.
  for (std::size_t d = 0; d < shape.dims; ++d) {
    const double extent = mean_tolerances_[d];
    const double largest = std::abs(points[d]) + extent;
    mean_tolerances_[d] = gpulab::unit_roundoff * (2 * largest + 16 * extent) + gpulab::smallest_normal;
    centroid_error_ = std::hypot(centroid_error_, mean_tolerances_[d]);
  }

  double error = 0;  // the start is exact
  const auto update = [&] {
    reference_.centroids = means(reference_);
    error = centroid_error_;
  };
  if (by_properties) {
    assign_reference(error);
    inertia_at_first_close_call_ = inertia(reference_);
  } else {
    reference_.iterations[0] = run_lloyd(stopping, [&] { return assign_reference(error); }, update);
  }
  reference_widths_ = widths(reference_);
}

bool Checker::assign_reference(double centroid_error) {
  const std::vector<std::uint32_t> before = reference_.labels;
  const auto label_clearly = [&](std::size_t i, const Distances::Nearest& nearest) {
    reference_.labels[i] = nearest.cluster;
    return met_close_call() ||
           nearest.runner_up - nearest.distance > 2 * (centroid_error + rounding_in(nearest.distance));
  };
  const bool is_first_close_call = !Distances(shape_, reference_.centroids).failures(points_, label_clearly).empty();
  if (is_first_close_call) inertia_at_first_close_call_ = inertia(reference_);
  return reference_.labels != before;
}

// A squared distance is rounded dims + 2 times, and its root halves that error. Tiny squares may become zero.
double Checker::rounding_in(double distance) const {
  return (shape_.dims / 2.0 + 2) * gpulab::unit_roundoff * distance + std::sqrt(shape_.dims * gpulab::smallest_normal);
}

std::vector<float> Checker::means(const Clustering& clustering) const {
  std::vector<double> sums(shape_.centroid_values());
  std::vector<std::uint32_t> counts(shape_.k);
  visit_by_cluster(shape_, clustering.labels, [&](std::size_t i, std::size_t cluster) {
    ++counts[cluster];
    for (std::size_t d = 0; d < shape_.dims; ++d) sums[cluster * shape_.dims + d] += points_[i * shape_.dims + d];
  });
  std::vector<float> centroids = clustering.centroids;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (counts[i / shape_.dims] > 0) centroids[i] = static_cast<float>(sums[i] / counts[i / shape_.dims]);
  }
  return centroids;
}

double Checker::inertia(const Clustering& found) const {
  double sum = 0;
  for (std::size_t i = 0; i < shape_.n; ++i) {
    const float* centroid = &found.centroids[std::size_t{found.labels[i]} * shape_.dims];
    sum += gpulab::squared_distance(&points_[i * shape_.dims], centroid, shape_.dims);
  }
  return sum;
}

std::string Checker::name_of_centroid_value(std::size_t i) const {
  return fmt::format("centroids[{}][{}]", i / shape_.dims, i % shape_.dims);
}

// The root of the mean squared distance from a cluster's points to its centroid. Where that is 0, the distance to the
// nearest other centroid stands in.
std::vector<double> Checker::widths(const Clustering& clustering) const {
  const auto centroid = [&](std::size_t cluster) { return &clustering.centroids[cluster * shape_.dims]; };
  std::vector<double> squared(shape_.k);
  std::vector<std::uint32_t> counts(shape_.k);
  visit_by_cluster(shape_, clustering.labels, [&](std::size_t i, std::size_t cluster) {
    ++counts[cluster];
    squared[cluster] += gpulab::squared_distance(point(i), centroid(cluster), shape_.dims);
  });
  const Distances distances(shape_, clustering.centroids);
  std::vector<double> result(shape_.k, std::numeric_limits<double>::infinity());
  for (std::size_t cluster = 0; cluster < shape_.k; ++cluster) {
    if (squared[cluster] > 0) {
      result[cluster] = std::sqrt(squared[cluster] / counts[cluster]);
      continue;
    }
    for (const double gap : distances.squared_distances(centroid(cluster))) {
      if (gap > 0) result[cluster] = std::min(result[cluster], std::sqrt(gap));
    }
  }
  return result;
}

// One huge value makes a column's tolerance huge. Even then, an error must not show beside the cluster's own width.
double Checker::mean_tolerance(std::size_t value, float mean, const std::vector<double>& cluster_widths) const {
  constexpr double visible_share = 0x1p-8;
  const double in_cluster =
      2 * gpulab::unit_roundoff * std::abs(mean) + visible_share * cluster_widths[value / shape_.dims];
  return std::min(mean_tolerances_[value % shape_.dims], in_cluster + gpulab::smallest_normal);
}

std::optional<std::string> Checker::difference(const std::vector<float>& found, const std::vector<float>& expected,
                                               const std::vector<double>& cluster_widths) const {
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double tolerance = mean_tolerance(i, expected[i], cluster_widths);
    if (gpulab::is_within(found[i], expected[i], tolerance)) continue;
    return gpulab::mismatch(name_of_centroid_value(i), expected[i], found[i], tolerance).what();
  }
  return std::nullopt;
}

std::optional<std::string> Checker::difference_from_reference(const Clustering& found) const {
  if (auto centroid = difference(found.centroids, reference_.centroids, reference_widths_)) return centroid;
  if (found.iterations == reference_.iterations) return std::nullopt;
  return gpulab::index_mismatch("the iteration count", std::to_string(reference_iterations()), found.iterations[0])
      .what();
}

std::optional<std::string> Checker::difference_from_means(const Clustering& found) const {
  const Clustering settled{found.labels, means(found)};
  return difference(found.centroids, settled.centroids, widths(settled));
}

bool Checker::has_settled(const Clustering& found) const { return !difference_from_means(found); }

void Checker::check_labels(const Clustering& found) const {
  for (std::size_t i = 0; i < found.centroids.size(); ++i) {
    if (gpulab::fits_float(found.centroids[i])) continue;
    throw gpulab::mismatch(name_of_centroid_value(i), reference_.centroids[i], found.centroids[i]);
  }
  const Distances distances(shape_, found.centroids);
  const auto centroid = [&](std::size_t cluster) {
    return std::span(&found.centroids[cluster * shape_.dims], shape_.dims);
  };
  const auto is_right = [&](std::size_t i, const Distances::Nearest& nearest) {
    const std::uint32_t label = found.labels[i];
    if (label == nearest.cluster) return true;
    // Rounding can tell two centroids apart the wrong way, but not two copies of one: that tie goes to the lower.
    if (label >= shape_.k || std::ranges::equal(centroid(label), centroid(nearest.cluster))) return false;
    const double distance = std::sqrt(gpulab::squared_distance(point(i), centroid(label).data(), shape_.dims));
    return gpulab::is_within(distance, nearest.distance, 2 * rounding_in(nearest.distance));
  };
  const std::vector<std::size_t> wrong = distances.failures(points_, is_right);
  if (wrong.empty()) return;
  const std::vector<double> squared = distances.squared_distances(point(wrong[0]));
  const std::string expected =
      fmt::format("{}, the nearest centroid", std::ranges::min_element(squared) - squared.begin());
  throw gpulab::index_mismatch(fmt::format("labels[{}]", wrong[0]), expected, found.labels[wrong[0]]);
}

// A point that rounding could give to several clusters is left out of the means. It widens their tolerances instead,
// by as much as it could move them.
std::optional<std::string> Checker::fault_in_step(const std::vector<float>& before,
                                                  const std::vector<float>& after) const {
  const Distances distances(shape_, before);
  const auto farthest_rival = [&](double distance) { return distance + 2 * rounding_in(distance); };
  Clustering sure{std::vector<std::uint32_t>(shape_.n), before};
  const auto label_if_sure = [&](std::size_t i, const Distances::Nearest& nearest) {
    sure.labels[i] = nearest.runner_up > farthest_rival(nearest.distance) ? nearest.cluster : no_cluster;
    return sure.labels[i] != no_cluster;
  };
  const std::vector<std::size_t> unsure = distances.failures(points_, label_if_sure);
  sure.centroids = means(sure);
  const std::vector<float>& expected = sure.centroids;
  const std::vector<double> cluster_widths = widths(sure);

  std::vector<std::uint32_t> counts(shape_.k);
  for (const std::uint32_t label : sure.labels) {
    if (label != no_cluster) ++counts[label];
  }
  const std::vector<double> pulls = pulls_on(expected, shape_, points_, unsure, distances, farthest_rival);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    // A distant point can pull a mean so far that rounding it there is more than all the rest of the tolerance.
    const double pull = pulls[i] / (counts[i / shape_.dims] + 1) * (1 + 16 * gpulab::unit_roundoff);
    const double tolerance = mean_tolerance(i, expected[i], cluster_widths) + pull;
    if (gpulab::is_within(after[i], expected[i], tolerance)) continue;
    return gpulab::mismatch(name_of_centroid_value(i), expected[i], after[i], tolerance).what();
  }
  return std::nullopt;
}

void Checker::check_another_path(const Clustering& found) const {
  const std::uint32_t iterations = found.iterations[0];
  const std::uint32_t fewest = stopping_.is_exact ? stopping_.limit : std::min(2U, stopping_.limit);
  if (iterations < fewest || iterations > stopping_.limit) {
    throw gpulab::index_mismatch("the iteration count", fmt::format("{} to {}", fewest, stopping_.limit), iterations);
  }
  if (iterations < stopping_.limit) {
    if (const auto centroid = difference_from_means(found)) {
      throw gpulab::WrongAnswer("it stopped, but a centroid is not the mean of its points: " + *centroid);
    }
  }
  // Up to the first close call all right runs are the same, and no iteration raises the inertia.
  const double typical_distance = std::sqrt(inertia_at_first_close_call_.value_or(0) / shape_.n);
  const double most = shape_.n * std::pow(typical_distance + 2 * (centroid_error_ + rounding_in(typical_distance)), 2);
  if (inertia(found) > most) {
    throw gpulab::WrongAnswer(fmt::format("the inertia is {:.9g}, expected at most {:.9g}", inertia(found), most));
  }
}

void Checker::check(const Clustering& found) const {
  const std::optional<std::string> departure = difference_from_reference(found);
  if (departure && !inertia_at_first_close_call_) throw gpulab::WrongAnswer(*departure);
  check_labels(found);
  const bool has_reference = reference_iterations() > 0;
  if (departure || !has_reference) check_another_path(found);
}

}  // namespace kmeans
