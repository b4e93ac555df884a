// The pass over the points of `fused`, which `graph` uses too.
#pragma once

#include "lane_sums.cuh"
#include "point.cuh"

namespace kmeans::cuda {

// For a whole block. Returns whether this thread changed any label.
template <unsigned known_dims>
__device__ bool assign_and_sum(Shape shape, const float* points, const float* centroids, std::uint32_t* labels,
                               const LaneSums<known_dims>& sums) {
  constexpr unsigned own = own_points(known_dims);
  bool has_changed = false;
  for (unsigned first = blockIdx.x * threads * own + threadIdx.x; first < shape.n; first += gridDim.x * threads * own) {
    const unsigned left = shape.n - first;
    Point<known_dims> own_ones[own];
    std::uint32_t old_labels[own] = {};
#pragma unroll
    for (std::size_t p = 0; p < own; ++p) {
      own_ones[p] = {};
      if (p * threads >= left) continue;
      own_ones[p] = Point<known_dims>::load(shape, points, first + p * threads);
      old_labels[p] = labels[first + p * threads];
    }
    std::uint32_t new_labels[own];
    find_nearest(shape, own_ones, centroids, new_labels);
#pragma unroll
    for (std::size_t p = 0; p < own; ++p) {
      if (p * threads >= left) break;
      sums.add(new_labels[p], own_ones[p]);
      if (new_labels[p] == old_labels[p]) continue;  // most labels stay, and a store costs as much as a load
      labels[first + p * threads] = new_labels[p];
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace kmeans::cuda
