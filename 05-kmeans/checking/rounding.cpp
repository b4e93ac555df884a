#include "checking/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "harness/checking.hpp"
#include "harness/errors.hpp"
#include "harness/problem.hpp"

namespace kmeans {
namespace {

constexpr std::size_t first_read = 1 << 12;  // labels

// The least width at which a cluster hides the errors that its mean can have in each column. 0 if any width will do.
struct NeededWidth {
  NeededWidth(std::span<const float> centroid, const std::vector<double>& errors) {
    for (std::size_t d = 0; d < centroid.size(); ++d) {
      const double needed = (errors[d] - gpulab::unit_roundoff * std::abs(centroid[d])) / harmless_share;
      if (needed <= width) continue;
      width = needed;
      column = d;
    }
  }

  double width = 0;
  std::size_t column = 0;  // the one that needs most
};

// The points of one cluster that have been seen so far. It measures from their own mean, by Welford's method, since
// the centroid is what is in question.
struct Spread {
  void add(std::span<const float> point) {
    mean.resize(point.size());
    ++count;
    for (std::size_t d = 0; d < point.size(); ++d) {
      const double gap = point[d] - mean[d];
      mean[d] += gap / count;
      squares += gap * (point[d] - mean[d]);
    }
  }

  std::vector<double> mean;
  double squares = 0;  // the sum of the squared distances to the mean, which a further point can only raise
  std::uint32_t count = 0;
};

class RoundingTest {
 public:
  RoundingTest(Shape shape, std::span<const float> points, const FixedPointRun& run)
      : shape_(shape), points_(points), run_(run), errors_(shape.dims) {}

  // Nearly every centroid passes, so the first loop is one that the compiler can vectorise.
  void test_centroids() {
    std::vector<float> limits(shape_.dims);
    for (std::size_t d = 0; d < shape_.dims; ++d) {
      errors_[d] = 0.5 / run_.scales[d];
      limits[d] = static_cast<float>(errors_[d] / gpulab::unit_roundoff);
    }
    for (std::uint32_t cluster = 0; cluster < shape_.k; ++cluster) {
      const std::span<const float> coordinates = centroid(cluster);
      unsigned small_ones = 0;
      for (std::size_t d = 0; d < shape_.dims; ++d) small_ones += std::abs(coordinates[d]) < limits[d] ? 1 : 0;
      if (small_ones > 0) near_zero_.push_back(cluster);
    }
    in_doubt_ = near_zero_.size();
  }

  std::size_t in_doubt() const { return in_doubt_; }

  // A cluster has at most n points, so its squared width is at least its squares so far over n.
  void test_widths(std::size_t end) {
    constexpr std::size_t longest_read = 1 << 20;
    if (in_doubt_ > 0 && labels_seen_ == 0) find_needed_widths();
    std::vector<std::uint32_t> labels;
    for (; labels_seen_ < end && in_doubt_ > 0; labels_seen_ += labels.size()) {
      labels.resize(std::min(std::clamp(4 * labels_seen_, first_read, longest_read), end - labels_seen_));
      run_.read_labels(labels_seen_, labels);
      for (std::size_t i = 0; i < labels.size() && in_doubt_ > 0; ++i) {
        // A label out of range is a fault of the variant's, which the check will report.
        if (labels[i] >= shape_.k || needed_widths_[labels[i]] == 0) continue;
        double& needed = needed_widths_[labels[i]];
        spreads_[labels[i]].add(points_.subspan((labels_seen_ + i) * shape_.dims, shape_.dims));
        if (spreads_[labels[i]].squares < needed * needed * shape_.n) continue;
        needed = 0;
        --in_doubt_;
      }
    }
  }

  void test_columns() {
    if (in_doubt_ == 0) return;
    std::vector<float> losses(shape_.dims);
    run_.measure_losses(losses);
    errors_.assign(losses.begin(), losses.end());
    if (std::ranges::max(losses) == 0) near_zero_.clear();
    if (labels_seen_ > 0)
      std::erase_if(near_zero_, [&](std::uint32_t cluster) { return needed_widths_[cluster] == 0; });
    find_needed_widths();
  }

  // Once every point has been seen, the widths are known.
  void judge_the_rest() const {
    for (std::size_t cluster = 0; cluster < shape_.k && in_doubt_ > 0; ++cluster) {
      if (needed_widths_[cluster] == 0 || needed_widths_[cluster] <= width(cluster)) continue;
      throw gpulab::Skip(
          fmt::format("coordinate {} spans too wide a range for its fixed-point sums, which would blur a cluster of "
                      "width {:.3g}; step 1 takes such data",
                      NeededWidth(centroid(cluster), errors_).column, width(cluster)));
    }
  }

 private:
  std::span<const float> centroid(std::size_t cluster) const {
    return run_.centroids.subspan(cluster * shape_.dims, shape_.dims);
  }

  void find_needed_widths() {
    in_doubt_ = 0;
    needed_widths_.assign(shape_.k, 0);
    spreads_.resize(shape_.k);
    for (const std::uint32_t cluster : near_zero_) {
      needed_widths_[cluster] = NeededWidth(centroid(cluster), errors_).width;
      if (needed_widths_[cluster] > 0) ++in_doubt_;
    }
  }

  // The root of the mean squared distance to the mean. Where that is 0, the gap to the next centroid stands in.
  double width(std::size_t cluster) const {
    const Spread& spread = spreads_[cluster];
    if (spread.squares > 0) return std::sqrt(spread.squares / spread.count);
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t other = 0; other < shape_.k; ++other) {
      const double squared = gpulab::squared_distance(centroid(cluster).data(), centroid(other).data(), shape_.dims);
      if (squared > 0) least = std::min(least, squared);
    }
    return std::sqrt(least);
  }

  Shape shape_;
  std::span<const float> points_;
  const FixedPointRun& run_;
  std::vector<double> errors_;            // the most that a mean can lose in each column, as far as is known
  std::vector<std::uint32_t> near_zero_;  // the clusters that test 1 has left
  std::vector<double> needed_widths_;     // 0 for a cluster that has passed
  std::vector<Spread> spreads_;
  std::size_t in_doubt_ = 0;
  std::size_t labels_seen_ = 0;
};

}  // namespace

void require_harmless_rounding(Shape shape, std::span<const float> points, const FixedPointRun& run) {
  RoundingTest test(shape, points, run);
  test.test_centroids();
  constexpr std::size_t few_clusters = 64;  // among more, some would have no two points in the first labels
  if (test.in_doubt() <= few_clusters) test.test_widths(std::min<std::size_t>(first_read, shape.n));
  test.test_columns();
  test.test_widths(shape.n);
  test.judge_the_rest();
}

}  // namespace kmeans
