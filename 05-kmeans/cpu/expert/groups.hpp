// Part of bounds.cpp: groups of centroids that lie near each other, and how far the centroids move.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <vector>

#include "cpu/expert/tile.hpp"

namespace kmeans::cpu {

class Groups {
 public:
  Groups(Shape shape, std::size_t most_groups)
      : group_of(shape.k), drifts(shape.k), shape_(shape), most_groups_(most_groups) {}

  // The groups are found by a few iterations of k-means on the centroids themselves.
  void form(const float* centroids, Team team) {
    constexpr int iterations = 3;
    const std::size_t dims = shape_.dims;
    std::vector<float> means(most_groups_ * dims);
    for (std::size_t group = 0; group < most_groups_; ++group) {
      std::copy_n(centroids + shape_.k * group / most_groups_ * dims, dims, &means[group * dims]);
    }
    for (int iteration = 0; iteration < iterations; ++iteration) {
      join_nearest(centroids, means, team);
      for (std::size_t group = 0; group < members.size(); ++group) average(centroids, group, &means[group * dims]);
      means.resize(members.size() * dims);
    }
    previous_.assign(centroids, centroids + shape_.centroid_values());
    group_drifts.resize(members.size());
    gaps_.assign(members.size() * shape_.k, 0);
  }

  // Measures how far each centroid has moved since the call before, and rounds that up.
  void measure_drifts(const float* centroids) {
    const std::size_t dims = shape_.dims;
    std::ranges::fill(group_drifts, 0);
    for (std::size_t cluster = 0; cluster < shape_.k; ++cluster) {
      const float* now = centroids + cluster * dims;
      float* before = &previous_[cluster * dims];
      double squared = 0;
#pragma omp simd reduction(+ : squared)
      for (std::size_t d = 0; d < dims; ++d) {
        squared += (double{now[d]} - before[d]) * (double{now[d]} - before[d]);
        before[d] = now[d];
      }
      drifts[cluster] = static_cast<float>(std::sqrt(squared) * (1 + 0x1p-20)) + FLT_MIN;
      group_drifts[group_of[cluster]] = std::max(group_drifts[group_of[cluster]], drifts[cluster]);
    }
  }

  // The gap from a centroid to a group is its distance to the nearest other centroid there, rounded down. With few
  // points for each centroid, measuring it would cost more than it saves, and it stays 0.
  void measure_gaps(const float* centroids, Team team) {
    if (shape_.n / 16 < shape_.k) return;
    const Centroids as_points({shape_.k, shape_.dims, shape_.k}, centroids);
    team.for_stretches(shape_.k, tile_points, [&](std::size_t first, std::size_t end, unsigned) {
      Tile tile(centroids, as_points);
      tile.take(first, end, Measure::distances);
      Found found{};
      for (std::size_t group = 0; group < members.size(); ++group) {
        tile.search(members[group], found);
        for (std::size_t cluster = first, i = 0; cluster < end; ++cluster, ++i) {
          const float squared = found.clusters[i] == cluster ? found.others_least[i] : found.least[i];
          gaps_[group * shape_.k + cluster] = std::sqrt(std::clamp(squared, 0.0F, FLT_MAX)) * (1 - 0x1p-20F);
        }
      }
    });
  }

  std::size_t count() const { return members.size(); }
  const float* gaps_to(std::size_t group) const { return &gaps_[group * shape_.k]; }

  std::vector<std::vector<std::uint32_t>> members;  // no group is empty
  std::vector<std::uint32_t> group_of;
  std::vector<float> drifts;
  std::vector<float> group_drifts;  // the greatest of each group

 private:
  void join_nearest(const float* centroids, const std::vector<float>& means, Team team) {
    std::vector<std::uint32_t> all(means.size() / shape_.dims);
    std::iota(all.begin(), all.end(), 0);
    const Centroids centres({shape_.k, shape_.dims, static_cast<std::uint32_t>(all.size())}, means.data());
    team.for_stretches(shape_.k, tile_points, [&](std::size_t first, std::size_t end, unsigned) {
      std::uint32_t labels[tile_points];
      Tile(centroids, centres).label(first, end, all, labels);
      std::copy_n(labels, end - first, &group_of[first]);
    });
    members.assign(all.size(), {});
    for (std::uint32_t cluster = 0; cluster < shape_.k; ++cluster) members[group_of[cluster]].push_back(cluster);
    std::erase_if(members, [](const auto& group) { return group.empty(); });
    for (std::uint32_t group = 0; group < members.size(); ++group) {
      for (const std::uint32_t cluster : members[group]) group_of[cluster] = group;
    }
  }

  // It adds offsets from the first member, which cannot overflow.
  void average(const float* centroids, std::size_t group, float* mean) const {
    const float* origin = centroids + std::size_t{members[group][0]} * shape_.dims;
    const float share = 1 / static_cast<float>(members[group].size());
    std::copy_n(origin, shape_.dims, mean);
    for (const std::size_t cluster : members[group]) {
      for (std::size_t d = 0; d < shape_.dims; ++d) {
        mean[d] += share * (centroids[cluster * shape_.dims + d] - origin[d]);
      }
    }
  }

  Shape shape_;
  std::size_t most_groups_;
  std::vector<float> previous_;
  std::vector<float> gaps_;
};

}  // namespace kmeans::cpu
