// Part of bounds.cpp: the search of one block, and the upkeep of its bounds. To keep the vectors full, the points that
// need the same group of centroids are put in a queue, and gathered from it into tiles.
#pragma once

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <vector>

#include "cpu/expert/blocks.hpp"
#include "cpu/expert/cycles.hpp"
#include "cpu/expert/groups.hpp"
#include "expert/scores.hpp"

namespace kmeans::cpu {

// A little less than the square root, by at most 2^-16 of it. There is no portable root of a vector, so this guesses
// 1 / root from the bits of each float, and improves that twice by Newton's method, which never overshoots.
inline Floats root_below(Floats squared) {
  squared = squared > 0 ? squared : 0;
  squared = squared < FLT_MAX ? squared : FLT_MAX;
  auto inverse = std::bit_cast<Floats>(0x5F376000 - (std::bit_cast<Bits>(squared) >> 1));
  for (int step = 0; step < 2; ++step) inverse *= 1.5F - 0.5F * (squared * inverse) * inverse;
  return squared * inverse * (1 - 0x1p-21F);
}

inline Floats root_above(Floats squared) { return root_below(squared + FLT_MIN) * (1 + 0x1p-16F); }

// One thread's search of one block after another. A point is known by its place p in the block.
class GroupSearch {
 public:
  GroupSearch(const Groups& groups, std::size_t block_size)
      : groups_(groups),
        block_size_(block_size),
        most_(block_size),
        others_least_(block_size),
        own_groups_(block_size),
        open_(block_size),
        queue_(block_size) {}

  // `bounds` has a row for the block's upper bounds, and then one for each group's lower bounds.
  void begin(const Block& block, float* bounds) {
    block_ = &block;
    uppers_ = bounds;
  }

  // Returns the cycles for each point that a search of the groups which are then open would take.
  double loosen_bounds(const Cycles& cycles) {
    constexpr float rounding = 0x1p-22F;
    const std::size_t count = block_->count;
    const std::uint32_t* labels = block_->labels;
    float* uppers = uppers_;
    for (std::size_t p = 0; p < count; ++p) uppers[p] = (uppers[p] + groups_.drifts[labels[p]]) * (1 + rounding);

    double work = 0;
    for (std::size_t group = 0; group < groups_.count(); ++group) {
      float* lowers = lowers_of(group);
      const float* gaps = groups_.gaps_to(group);
      const auto loosen = [=, drift = groups_.group_drifts[group]](std::size_t p) {
        const Floats loosened = load(lowers + p) * (1 - rounding) - drift;
        store(lowers + p, loosened);
        return loosened <= load(uppers + p);
      };
      unsigned open = 0;  // after a second test, by the gaps: see queue_for()
      for_each_where(count, loosen, [&](std::size_t p) {
        lowers[p] = std::max(lowers[p], gaps[labels[p]] - uppers[p]);
        open += lowers[p] <= uppers[p];
      });
      const auto size = static_cast<double>(groups_.members[group].size());
      work += static_cast<double>(in_whole_vectors(open)) * (size * cycles.score + cycles.gathering);
    }
    return work / static_cast<double>(count);
  }

  // Needs no bounds, and sets them all. Returns how many points it searched for.
  std::size_t search_all_groups(Measure measure) {
    std::ranges::fill(most_, infinity);
    for (std::size_t first = 0; first < block_->count; first += tile_points) {
      block_->tile.take(block_->first + first, block_->first + block_->count, measure);
      for (std::size_t group = 0; group < groups_.count(); ++group) {
        block_->tile.search(groups_.members[group], found_);
        for (std::size_t i = 0; i < tile_points; i += lanes) keep_nearer_side_by_side(i, first + i, group);
      }
    }
    set_bounds_of_winners();
    return block_->count;
  }

  // Searches for the points whose bounds do not prove their labels. Returns how many those were.
  std::size_t search_open_groups(Measure measure) {
    // The group of a point's old centroid comes first. That tightens its upper bound, which closes most other groups.
    const std::size_t open = queue_for_own_groups();
    if (open == 0) return 0;
    for (std::size_t group = 0; group < groups_.count(); ++group) {
      search(group, own_queues_[group], measure, own_queues_[group + 1]);
    }
    for (std::size_t group = 0; group < groups_.count(); ++group) search(group, queue_for(group), measure);
    set_bounds_of_winners();
    return open;
  }

 private:
  float* lowers_of(std::size_t group) const { return uppers_ + (group + 1) * block_size_; }

  std::size_t queue_for_own_groups() {
    std::ranges::fill(open_, 0);
    std::uint32_t* is_open = open_.data();
    const float* uppers = uppers_;
    const std::size_t count = block_->count;
    for (std::size_t group = 0; group < groups_.count(); ++group) {
      const float* lowers = lowers_of(group);
      for (std::size_t p = 0; p < count; p += lanes) {
        store(is_open + p, load(is_open + p) | (load(lowers + p) <= load(uppers + p)));
      }
    }
    std::ranges::fill(most_, -1);
    own_queues_.resize(groups_.count() + 1);
    for (std::vector<std::uint32_t>& queue : own_queues_) queue.clear();
    std::size_t open = 0;
    for_each_where(
        count, [=](std::size_t p) { return load(is_open + p); },
        [&](std::size_t p) {
          most_[p] = infinity;
          own_groups_[p] = groups_.group_of[block_->labels[p]];
          own_queues_[own_groups_[p]].push_back(static_cast<std::uint32_t>(block_->first + p));
          ++open;
        });
    return open;
  }

  // No centroid of a group is nearer to a point than its gap to the point's own centroid, less the upper bound.
  Indexes queue_for(std::size_t group) {
    float* lowers = lowers_of(group);
    const float* most = most_.data();
    const auto are_open = [=, own_groups = own_groups_.data()](std::size_t p) {
      const Floats lower = load(lowers + p);
      return (lower * (lower > 0 ? lower : 0) <= load(most + p)) & (load(own_groups + p) != static_cast<int>(group));
    };
    std::size_t length = 0;
    const float* gaps = groups_.gaps_to(group);
    for_each_where(block_->count, are_open, [&](std::size_t p) {
      queue_[length] = static_cast<std::uint32_t>(block_->first + p);
      const float upper = std::sqrt(most[p]) * (1 + 0x1p-14F);
      lowers[p] = gaps[block_->labels[p]] - upper;
      length += lowers[p] <= upper;
    });
    return {queue_.data(), length};
  }

  void search(std::size_t group, Indexes queue, Measure measure, Indexes next_queue = {}) {
    for (std::size_t done = 0; done < queue.size(); done += tile_points) {
      const Indexes points = queue.subspan(done);
      block_->tile.gather(points, measure, next_queue);
      block_->tile.search(groups_.members[group], found_);
      keep_nearer_one_by_one(points.first(std::min(points.size(), tile_points)), group);
    }
  }

  // A tie between groups goes to the lower cluster. This takes single values, or vectors.
  static auto is_nearer(auto most, auto cluster, auto old_most, auto old_cluster) {
    return (most < old_most) | ((most == old_most) & (cluster < old_cluster));
  }

  // For a vector of the tile's points, from i on, that lie in the block from p on.
  void keep_nearer_side_by_side(std::size_t i, std::size_t p, std::size_t group) {
    std::uint32_t* labels = block_->labels + p;
    const Bits wins = is_nearer(load(found_.most + i), load(found_.clusters + i), load(&most_[p]), load(labels));
    store(lowers_of(group) + p, root_below(load(found_.least + i)));
    store(&most_[p], wins ? load(found_.most + i) : load(&most_[p]));
    store(&others_least_[p], wins ? load(found_.others_least + i) : load(&others_least_[p]));
    store(labels, wins ? load(found_.clusters + i) : load(labels));
  }

  void keep_nearer_one_by_one(Indexes points, std::size_t group) {
    float roots[tile_points];
    for (std::size_t i = 0; i < points.size(); i += lanes) store(roots + i, root_below(load(found_.least + i)));
    float* lowers = lowers_of(group);
    std::uint32_t* labels = block_->labels;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::size_t p = points[i] - block_->first;
      lowers[p] = roots[i];
      if (!is_nearer(found_.most[i], found_.clusters[i], most_[p], labels[p])) continue;
      most_[p] = found_.most[i];
      others_least_[p] = found_.others_least[i];
      labels[p] = found_.clusters[i];
    }
  }

  // The lower bound of the winner's group must leave out the winner.
  void set_bounds_of_winners() {
    const auto set_uppers = [&](std::size_t p) {
      const Bits was_searched = load(&most_[p]) >= 0;
      store(uppers_ + p, was_searched ? root_above(load(&most_[p])) : load(uppers_ + p));
      store(&others_least_[p], root_below(load(&others_least_[p])));
      return was_searched;
    };
    for_each_where(block_->count, set_uppers,
                   [&](std::size_t p) { lowers_of(groups_.group_of[block_->labels[p]])[p] = others_least_[p]; });
  }

  Found found_{};
  const Groups& groups_;
  std::size_t block_size_;
  const Block* block_ = nullptr;
  float* uppers_ = nullptr;
  // For each point, as in Found, but of the nearest centroid so far. `most` is negative if it is not being searched.
  std::vector<float> most_;
  std::vector<float> others_least_;
  std::vector<std::uint32_t> own_groups_;
  std::vector<std::uint32_t> open_;
  std::vector<std::uint32_t> queue_;
  std::vector<std::vector<std::uint32_t>> own_queues_;  // for each group, and an empty one
};

}  // namespace kmeans::cpu
