// Distances in float64, for the check. Every point meets every centroid, so that the check rests on no bound.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lloyd.hpp"

namespace kmeans {

// Measures from any point to one set of centroids.
class Distances {
 public:
  struct Nearest {
    std::uint32_t cluster;
    double distance;
    double runner_up;  // the distance to the next nearest
  };
  using Test = std::function<bool(std::size_t i, const Nearest& nearest)>;

  Distances(Shape shape, const std::vector<float>& centroids);

  // One for each centroid.
  std::vector<double> squared_distances(const float* point) const;
  // Calls `passes` once for each point, on all cores. Returns the points that did not pass, in order.
  std::vector<std::size_t> failures(std::span<const float> points, const Test& passes) const;

 private:
  Shape shape_;
  std::vector<double> centroids_;
};

}  // namespace kmeans
