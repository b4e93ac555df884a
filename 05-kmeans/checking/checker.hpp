// Decides whether a clustering is right.
//
// Where a point lies almost midway between two centroids, rounding decides its label, and two right runs can part ways
// for good. So a run must match the float64 reference only if the reference met no such close call. Otherwise it must
// have the properties that every right run has, at its end and in its steps.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lloyd.hpp"

namespace kmeans {

struct Clustering {
  std::vector<std::uint32_t> labels;
  std::vector<float> centroids;
  std::vector<std::uint32_t> iterations{0};
};

class Checker {
 public:
  // Runs the reference. `points` must outlive the checker. With `by_properties`, the reference stops after its first
  // labels, as if it had met a close call there: whoever only wants the answer should not wait for a slower run.
  Checker(Shape shape, Stopping stopping, std::span<const float> points, const std::vector<float>& start,
          bool by_properties = false);

  // Throws WrongAnswer.
  void check(const Clustering& found) const;

  // The same, for a run that was cut short: only its labels are judged.
  void check_labels(const Clustering& found) const;
  // Empty if one iteration can lead from the centroids `before` to those `after`.
  std::optional<std::string> fault_in_step(const std::vector<float>& before, const std::vector<float>& after) const;

  // Empty if it took the reference's path.
  std::optional<std::string> difference_from_reference(const Clustering& found) const;
  // Whether each centroid is the mean of its points, so that a further iteration would change nothing.
  bool has_settled(const Clustering& found) const;
  // The sum of the squared distances from the points to their centroids.
  double inertia(const Clustering& found) const;
  bool met_close_call() const { return inertia_at_first_close_call_.has_value(); }
  std::uint32_t reference_iterations() const { return reference_.iterations[0]; }
  const Clustering& reference() const { return reference_; }

 private:
  bool assign_reference(double centroid_error);
  const float* point(std::size_t i) const { return &points_[i * shape_.dims]; }
  double rounding_in(double distance) const;
  std::vector<float> means(const Clustering& clustering) const;
  std::string name_of_centroid_value(std::size_t i) const;
  std::vector<double> widths(const Clustering& clustering) const;
  double mean_tolerance(std::size_t value, float mean, const std::vector<double>& cluster_widths) const;
  std::optional<std::string> difference(const std::vector<float>& found, const std::vector<float>& expected,
                                        const std::vector<double>& cluster_widths) const;
  std::optional<std::string> difference_from_means(const Clustering& found) const;
  void check_another_path(const Clustering& found) const;

  Shape shape_;
  Stopping stopping_;
  std::span<const float> points_;
  std::vector<double> mean_tolerances_;  // for each coordinate
  double centroid_error_ = 0;            // how far apart two right centroids can lie
  Clustering reference_;
  std::vector<double> reference_widths_;
  std::optional<double> inertia_at_first_close_call_;
};

}  // namespace kmeans
