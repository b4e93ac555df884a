// The sum and the count of each cluster's points, in float64. They last from one iteration to the next, so only a point
// that changes its cluster need be read: it is subtracted from the one and added to the other.
//
// Subtracting does not exactly undo adding. A huge point that passed through a cluster may have wiped out the digits of
// the small ones. So beside each sum is kept the size of all that has left it, and where that is too large beside the
// mean, the cluster is added up afresh.
#pragma once

#include <span>
#include <vector>

#include "cpu/expert/team.hpp"

namespace kmeans::cpu {

class Totals {
 public:
  // `labels` has a place for each of `points`, which may be the job's own or a copy in another order.
  Totals(Shape shape, Team team, const float* points, std::uint32_t* labels, Workspace& cpu);

  // Leaves every point in no cluster.
  void reset();
  // Gives these labels to the points from `first` on. Threads may call it at once, for different points.
  void relabel(std::size_t first, std::span<const std::uint32_t> new_labels, unsigned thread);
  // Whether any label has changed since the centroids last moved.
  bool has_changed() const;
  void move_centroids(float* centroids);

 private:
  // What is kept of one cluster. Each thread has such a row for its changes, and one more holds the totals.
  struct Row {
    double& count;
    double& moves;  // how many points have joined or left
    double* sums;
    double* departed;  // the sum of the magnitudes of the values that have left
  };

  Row row(std::size_t owner, std::size_t cluster, std::size_t dims) const {
    double* values = rows_ + owner * owner_values_ + cluster * (2 * dims + 2);
    return {values[0], values[1], values + 2, values + 2 + dims};
  }
  Row total(std::size_t cluster) const { return row(team_.size(), cluster, shape_.dims); }
  void clear(const Row& old) const;
  static void join(const Row& joined, const float* point, std::size_t dims);
  template <unsigned known_dims>
  void move_points(std::size_t first, std::span<const std::uint32_t> new_labels, unsigned thread);
  void collect_changes(std::size_t cluster) const;
  bool move_centroid(std::size_t cluster, float* centroids) const;
  void add_inaccurate_afresh();

  Shape shape_;
  Team team_;
  const float* points_;
  std::uint32_t* labels_;
  std::size_t owner_values_;
  double* rows_;
  std::vector<std::uint8_t> is_inaccurate_;  // for each cluster
};

}  // namespace kmeans::cpu
