#include "checking/checker.hpp"

#include <fmt/format.h>

#include "checking/distances.hpp"
#include "harness/checking.hpp"
#include "harness/problem.hpp"

namespace kmeans {

constexpr std::uint32_t no_cluster = UINT32_MAX;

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
  bool changed = false;
  bool was_close = false;
  const Distances distances(shape_, reference_.centroids);
#pragma omp parallel for reduction(|| : changed, was_close) if (is_worth_threads(shape_))
  for (std::size_t i = 0; i < shape_.n; ++i) {
    const Distances::Nearest nearest = distances.nearest(point(i));
    changed = changed || nearest.cluster != reference_.labels[i];
    was_close =
        was_close || nearest.runner_up - nearest.distance <= 2 * (centroid_error + rounding_in(nearest.distance));
    reference_.labels[i] = nearest.cluster;
  }
  if (was_close && !inertia_at_first_close_call_) inertia_at_first_close_call_ = inertia(reference_);
  return changed;
}

// A squared distance is rounded dims + 2 times, and its root halves that error. Tiny squares may become zero.
double Checker::rounding_in(double distance) const {
  return (shape_.dims / 2.0 + 2) * gpulab::unit_roundoff * distance + std::sqrt(shape_.dims * gpulab::smallest_normal);
}

std::vector<float> Checker::means(const Clustering& clustering) const {
  std::vector<double> sums(shape_.centroid_values());
  std::vector<std::uint32_t> counts(shape_.k);
  for (std::size_t i = 0; i < shape_.n; ++i) {
    const std::size_t cluster = clustering.labels[i];
    if (cluster == no_cluster) continue;
    ++counts[cluster];
    for (std::size_t d = 0; d < shape_.dims; ++d) sums[cluster * shape_.dims + d] += points_[i * shape_.dims + d];
  }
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
  for (std::size_t i = 0; i < shape_.n; ++i) {
    const std::size_t cluster = clustering.labels[i];
    if (cluster == no_cluster) continue;
    ++counts[cluster];
    squared[cluster] += gpulab::squared_distance(point(i), centroid(cluster), shape_.dims);
  }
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
  const auto is_right = [&](std::size_t i) {
    const std::uint32_t label = found.labels[i];
    const Distances::Nearest nearest = distances.nearest(point(i));
    if (label == nearest.cluster) return true;
    // Rounding can tell two centroids apart the wrong way, but not two copies of one: that tie goes to the lower.
    if (label >= shape_.k || std::ranges::equal(centroid(label), centroid(nearest.cluster))) return false;
    const double distance = std::sqrt(distances.squared_distances(point(i))[label]);
    return gpulab::is_within(distance, nearest.distance, 2 * rounding_in(nearest.distance));
  };
  if (const auto i = gpulab::first_failure(shape_.n, is_right, shape_.centroid_values() / 16 + 1)) {
    const std::string expected = fmt::format("{}, the nearest centroid", distances.nearest(point(*i)).cluster);
    throw gpulab::index_mismatch(fmt::format("labels[{}]", *i), expected, found.labels[*i]);
  }
}

// A point that rounding could give to several clusters is left out of the means. It widens their tolerances instead,
// by as much as it could move them.
std::optional<std::string> Checker::fault_in_step(const std::vector<float>& before,
                                                  const std::vector<float>& after) const {
  const Distances distances(shape_, before);
  const auto farthest_rival = [&](double distance) { return distance + 2 * rounding_in(distance); };
  Clustering sure{std::vector<std::uint32_t>(shape_.n), before};
#pragma omp parallel for if (is_worth_threads(shape_))
  for (std::size_t i = 0; i < shape_.n; ++i) {
    const Distances::Nearest nearest = distances.nearest(point(i));
    sure.labels[i] = nearest.runner_up > farthest_rival(nearest.distance) ? nearest.cluster : no_cluster;
  }
  sure.centroids = means(sure);
  const std::vector<float>& expected = sure.centroids;
  const std::vector<double> cluster_widths = widths(sure);

  std::vector<std::uint32_t> counts(shape_.k);
  std::vector<double> pulls(expected.size());
  for (std::size_t i = 0; i < shape_.n; ++i) {
    if (sure.labels[i] != no_cluster) {
      ++counts[sure.labels[i]];
      continue;
    }
    const double limit = farthest_rival(distances.nearest(point(i)).distance);
    const std::span<const double> squared = distances.squared_distances(point(i));
    for (std::size_t cluster = 0; cluster < shape_.k; ++cluster) {
      if (std::sqrt(squared[cluster]) > limit) continue;
      for (std::size_t d = 0, value = cluster * shape_.dims; d < shape_.dims; ++d, ++value) {
        pulls[value] += std::abs(double{point(i)[d]} - expected[value]);
      }
    }
  }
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
  if (departure) check_another_path(found);
}

}  // namespace kmeans
