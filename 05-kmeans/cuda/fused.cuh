// Step 3's pass over the points, which step 4 uses too.
#pragma once

#include "lane_sums.cuh"
#include "point.cuh"

namespace kmeans::cuda {

// For a whole block. Returns whether it changed any label.
template <unsigned known_dims>
__device__ bool assign_and_sum(Shape shape, const float* points, const float* centroids, std::uint32_t* labels,
                               const Totals& totals, unsigned copies) {
  constexpr unsigned own = own_points(known_dims);
  extern __shared__ unsigned lane_words[];
  const LaneSums<known_dims> sums(shape, totals, copies, lane_words);
  bool has_changed = false;
  for (unsigned first = blockIdx.x * threads * own + threadIdx.x; first < shape.n; first += gridDim.x * threads * own) {
    Point<known_dims> own_ones[own];
    std::uint32_t old_labels[own];
    for (unsigned p = 0; p < own; ++p) {
      const unsigned i = min(first + p * threads, shape.n - 1);  // a spare place repeats the last point
      own_ones[p] = Point<known_dims>::load(shape, points, i);
      old_labels[p] = first + p * threads < shape.n ? labels[i] : 0;
    }
    std::uint32_t new_labels[own];
    find_nearest(shape, own_ones, centroids, new_labels);
#pragma unroll
    for (unsigned p = 0; p < own; ++p) {
      if (first + p * threads >= shape.n) break;
      sums.add(new_labels[p], own_ones[p]);
      if (new_labels[p] == old_labels[p]) continue;  // most labels stay, and a store costs as much as a load
      labels[first + p * threads] = new_labels[p];
      has_changed = true;
    }
  }
  sums.finish();
  return __syncthreads_or(has_changed) != 0;
}

}  // namespace kmeans::cuda
