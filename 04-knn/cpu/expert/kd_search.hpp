// One query's walk down a k-d tree: for its k nearest, or to count the points within a radius.
//
// A box is scored as the point in it that is nearest to the query, by the very arithmetic that scores a point. Rounding
// keeps the order of numbers, so no point scores less than its box, and leaving a box out needs no margin for error.
#pragma once

#include "kd_tree.hpp"
#include "key_list.hpp"

namespace knn::cpu {

// A metric turns gaps into scores. gaps_of(d) is an array of vectors, with the gaps in coordinate d.
template <Norm norm>
struct NormMetric {
  template <class GapsOf>
  [[gnu::always_inline]] auto operator()(std::size_t first, std::size_t end, const GapsOf& gaps_of) const {
    decltype(gaps_of(0)) totals{};
    for (std::size_t d = first; d < end; ++d) {
      const auto gaps = gaps_of(d);
      for (std::size_t v = 0; v < gaps.size(); ++v) totals[v] = add_gaps<norm>(totals[v], gaps[v]);
    }
    return totals;
  }
};

// The score of one pair of points, just as a leaf would give it.
template <class Metric>
float score_by(const Metric& metric, const float* point, const float* query, std::size_t dims) {
  return metric(0, dims, [&](std::size_t d) { return std::array{broadcast(point[d] - query[d])}; })[0][0];
}

template <class Metric>
class KdSearch {
 public:
  KdSearch(const KdTree& tree, Metric metric, std::size_t chunk, const float* query, Candidates candidates)
      : tree_(tree), metric_(metric), chunk_(chunk), dims_(tree.table().dims), query_(query), candidates_(candidates) {}

  void find_nearest(KeyList& list) { find_nearest(list, tree_.top_level(), 0); }

  // The candidates that score less than `threshold`. It is quicker to count every point, and then take off those that
  // are excluded, as a box that is wholly inside then needs no visit.
  std::uint32_t count_below(float threshold) {
    return count_below(threshold, tree_.top_level(), 0) - count_excluded(threshold);
  }

  // The leaves and nodes that it has scored, which is what a walk costs.
  std::size_t visits() const { return visits_; }

 private:
  LeafRow leaf_scores(std::size_t index) {
    ++visits_;
    const LeafRow* leaf = tree_.leaf(chunk_, index);
    return metric_(0, dims_, [&](std::size_t d) {
      LeafRow gaps;
      for (unsigned v = 0; v < leaf_vectors; ++v) gaps[v] = leaf[d][v] - query_[d];
      return gaps;
    });
  }

  static Floats nearest_gaps(const Sides& sides, float query) {
    return lesser(greater(broadcast(query), sides.low), sides.high) - query;
  }
  static Floats farthest_gaps(const Sides& sides, float query) {
    return greater(query - sides.low, sides.high - query);
  }

  // The points that tie with the threshold are offered too, as one of an earlier row wins.
  void offer_leaf(KeyList& list, std::size_t index) {
    const LeafRow scores = leaf_scores(index);
    const std::uint32_t* rows = tree_.leaf_rows(chunk_, index);
    for (unsigned v = 0; v < leaf_vectors; ++v) {
      for_each_bit(all_lanes & ~mask_below(broadcast(list.threshold()), scores[v]), [&](unsigned lane) {
        const std::uint32_t row = rows[v * lanes + lane];
        list.insert(make_key(candidates_.allow(row) ? scores[v][lane] : infinity, row));
      });
    }
  }

  // The nearest child comes first, so that the threshold falls early.
  void find_nearest(KeyList& list, unsigned level, std::size_t node) {
    ++visits_;
    const Sides* sides = tree_.sides(chunk_, level, node);
    const Floats scores =
        metric_(0, dims_, [&](std::size_t d) { return std::array{nearest_gaps(sides[d], query_[d])}; })[0];
    const std::uint32_t* earliest_rows = tree_.earliest_rows(chunk_, level, node);
    // The last bits of each score make way for its lane's number, so that the least of them says where it is.
    constexpr std::int32_t lane_bits = lanes - 1;
    Bits turns = (reinterpret_cast<Bits>(scores) & ~lane_bits) | lane_numbers();
    for (std::int32_t turn = least_lane(turns); (turn & ~lane_bits) <= list.worst() >> 32;) {
      const auto lane = static_cast<unsigned>(turn & lane_bits);
      turns = turns == turn ? INT32_MAX : turns;
      turn = least_lane(turns);
      if (make_key(scores[lane], earliest_rows[lane]) >= list.worst()) continue;
      level == 1 ? offer_leaf(list, node * lanes + lane) : find_nearest(list, level - 1, node * lanes + lane);
    }
  }

  std::uint32_t count_below(float threshold, unsigned level, std::size_t node) {
    ++visits_;
    const Sides* sides = tree_.sides(chunk_, level, node);
    const auto [nearest, farthest] = metric_(0, dims_, [&](std::size_t d) {
      return std::array{nearest_gaps(sides[d], query_[d]), farthest_gaps(sides[d], query_[d])};
    });
    const std::size_t child_rows = KdTree::rows_under(level - 1);
    const std::size_t full_children = std::min<std::size_t>(tree_.chunk_rows() / child_rows - node * lanes, lanes);
    const unsigned inside = mask_below(farthest, broadcast(threshold)) & ((1U << full_children) - 1);
    auto count = static_cast<std::uint32_t>(child_rows * static_cast<unsigned>(std::popcount(inside)));
    for_each_bit(mask_below(nearest, broadcast(threshold)) & ~inside, [&](unsigned lane) {
      if (level > 1) {
        count += count_below(threshold, level - 1, node * lanes + lane);
        return;
      }
      for (const Floats scores : leaf_scores(node * lanes + lane)) {
        count += static_cast<std::uint32_t>(std::popcount(mask_below(scores, broadcast(threshold))));
      }
    });
    return count;
  }

  std::uint32_t count_excluded(float threshold) const {
    const std::uint32_t end = std::min(candidates_.first_excluded + candidates_.excluded, candidates_.end);
    std::uint32_t count = 0;
    for (std::uint32_t row = candidates_.first_excluded; row < end; ++row) {
      count += score_by(metric_, tree_.table().row(row), query_, dims_) < threshold ? 1 : 0;
    }
    return count;
  }

  const KdTree& tree_;
  Metric metric_;
  std::size_t chunk_;
  std::size_t dims_;
  const float* query_;
  Candidates candidates_;
  std::size_t visits_ = 0;
};

}  // namespace knn::cpu
