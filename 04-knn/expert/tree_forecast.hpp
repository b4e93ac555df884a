// How long a k-d tree would take, so that `auto` can choose without building one.
//
// A query opens the leaves that reach into its ball, and so meets about the points that lie within its radius plus the
// size of a leaf. Their number is its crowding. It doubles with each dimension that the data really fills, however many
// coordinates there are. A survey measures it: for a few sample points, a histogram of their scores with all others.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "../search.hpp"
#include "tree_shape.hpp"

namespace knn {

// opencl/expert/distance_survey.cl has the same numbers.
inline constexpr std::uint32_t survey_samples = 16;
inline constexpr std::uint32_t survey_block_points = 512;

// A score's bin is its exponent and one more bit. No score has the last bin, which holds the bits of a sample radius.
inline constexpr std::uint32_t survey_shift = 22;
inline constexpr std::uint32_t survey_bins = 512;

// One sample's histogram. It takes the scores of a bin to be evenly spread.
class Histogram {
 public:
  Histogram(Norm norm, std::span<const std::uint32_t> bins) : norm_(norm), bins_(bins) {
    while (first_bin_ < last_finite_bin && bins_[first_bin_] == 0) ++first_bin_;
  }

  double sample_radius() const { return std::bit_cast<float>(bins_.back()); }

  // Bin 0 holds the sample itself and its twins, which cost a tree nothing.
  double distance_of_rank(double rank) const {
    if (rank <= bins_[0]) return 0;
    rank -= bins_[0];
    std::uint32_t bin = first_bin_;
    for (; bin < last_finite_bin && bins_[bin] < rank; ++bin) rank -= bins_[bin];
    const double score = std::lerp(edge(bin), edge(bin + 1), rank / std::max<double>(bins_[bin], rank));
    return norm_ == Norm::euclidean ? std::sqrt(score) : score;
  }

  double count_within(double distance) const {
    if (distance <= 0) return 0;
    const double score = norm_ == Norm::euclidean ? distance * distance : distance;
    double count = bins_[0];
    std::uint32_t bin = first_bin_;
    for (; bin < last_finite_bin && edge(bin + 1) <= score; ++bin) count += bins_[bin];
    return count + bins_[bin] * std::clamp((score - edge(bin)) / (edge(bin + 1) - edge(bin)), 0.0, 1.0);
  }

 private:
  static constexpr std::uint32_t last_finite_bin = 508;
  static double edge(std::uint32_t bin) { return std::bit_cast<float>(bin << survey_shift); }

  Norm norm_;
  std::span<const std::uint32_t> bins_;
  std::uint32_t first_bin_ = 1;  // that is not empty, after bin 0
};

// The mean crowding of a survey's samples. A count pays only for the leaves that the surface of its ball goes through.
inline double crowding(const Search& search, const std::vector<std::uint32_t>& survey) {
  double sum = 0;
  for (std::size_t sample = 0; sample < survey_samples; ++sample) {
    const Histogram histogram(search.norm, std::span(survey).subspan(sample * survey_bins, survey_bins));
    const double leaf = histogram.distance_of_rank(leaf_slots + 1);
    const double radius = search.counts_only() ? histogram.sample_radius() : histogram.distance_of_rank(search.k + 1.0);
    sum += histogram.count_within(radius + leaf) - (search.counts_only() ? histogram.count_within(radius - leaf) : 0);
  }
  return std::max<double>(sum / survey_samples, search.k + leaf_slots);
}

// The crowding of a ball that holds `inside` of points that evenly fill `dims` dimensions.
inline double even_crowding(const Search& search, double inside, double dims) {
  const double radius = std::pow(inside, 1 / dims);
  const double leaf = std::pow(leaf_slots, 1 / dims);
  const double spared = search.counts_only() && radius > leaf ? std::pow(radius - leaf, dims) : 0;
  return std::min<double>(std::pow(radius + leaf, dims) - spared, search.chunk_points());
}

// The forecasts are of milliseconds on an H100, to which their constants were fitted. On another GPU, only how they
// compare with another method's means anything.
inline double tree_build_ms(double chunk_points, double chunks) {
  const double levels = std::log2(std::max(chunk_points / most_tile_slots, 1.0));
  return 0.045 + 0.012 * levels + 1.6e-7 * std::max(chunk_points, 200.0) * chunks;  // a tiny chunk still takes a block
}

inline double tree_ms(const Search& search, double crowding) {
  // It takes more queries to hide the waits for a tree that does not fit in the cache.
  const double queries_to_fill_gpu = 10'000 * std::clamp(2.5e-7 * search.n * search.dims, 1.0, 4.0);
  const double k = search.k;
  const double kind = search.counts_only() ? 0.37 : search.norm == Norm::max ? 0.5 : 1;  // a cube fits boxes better
  const double met = crowding + 2.0 * search.theiler;  // the window's rows may be near, and do not lower the threshold
  const double walk_ms = 7.3e-10 * kind * std::pow(met * search.dims, 1.21);
  const double list_ms = searches_by_warp(search) ? 1.3e-7 * (k + 16) : 2e-9 * k * k;
  return tree_build_ms(search.chunk_points(), search.chunks) +
         (orders_queries(search) ? tree_build_ms(search.chunk_queries(), search.chunks) : 0) +
         (search.query_count() + queries_to_fill_gpu) * (walk_ms + list_ms);
}

struct TreeForecast {
  double least_ms;  // if the data fills only two dimensions
  double most_ms;   // if it fills them all
};

inline TreeForecast forecast_tree(const Search& search) {
  const double most_inside = search.counts_only() ? search.chunk_points() : search.k;
  return {tree_ms(search, even_crowding(search, search.k, std::min(search.dims, 2U))),
          tree_ms(search, even_crowding(search, most_inside, search.dims))};
}

}  // namespace knn
