// What the tests of drift.hpp need to know of the centroids, and the kernel that moves them and keeps it up to date.
#pragma once

#include "device_loop.cuh"
#include "expert/drift.hpp"
#include "point.cuh"

namespace kmeans::cuda {

// More than rounding can change a distance by, and more than underflow can.
inline constexpr float rounding_share = 0x1p-18F;
inline constexpr float underflow_distance = 0x1p-59F;

inline __device__ float at_least(float squared) { return sqrtf(fmaxf(squared, 0)) * (1 - rounding_share); }
inline __device__ float at_most(float squared) { return sqrtf(squared) * (1 + rounding_share) + underflow_distance; }

// A centroid, measured from the first point, for the scores of scores.hpp.
template <unsigned width>
struct alignas(width == 1 ? 8 : 16) Scorer {
  __device__ float score(const Point<width>& centred) const {
    float sum = half_norm;
    for (unsigned d = 0; d < width; ++d) sum = fmaf(-centred[d], coordinates[d], sum);
    return sum;
  }

  float coordinates[width];
  float half_norm;  // lowered by the centroid's slack
};

template <unsigned width>
struct Drift {
  Drift(Shape shape, Workspace& gpu)
      : mask(label_mask(shape.k)),
        of_cluster(gpu.scratch<float>(shape.k)),
        scorers(gpu.scratch<Scorer<width>>(shape.k)) {}

  __device__ std::uint32_t label_in(std::uint32_t word) const { return word & mask; }
  __device__ bool has_expired(std::uint32_t word) const {
    return __uint_as_float(word & ~mask) <= __ldg(&of_cluster[label_in(word)]);
  }
  __device__ std::uint32_t word_for(std::uint32_t label, float gap) const {
    const float expiry = (__ldg(&of_cluster[label]) + fmaxf(gap, 0)) * (1 - rounding_share);
    return (__float_as_uint(expiry) & ~mask) | label;
  }

  std::uint32_t mask;
  float* of_cluster;
  Scorer<width>* scorers;
};

// Returns the length of the centroid's step.
template <unsigned width>
__device__ float move_centroid(Shape shape, const Totals& totals, std::uint32_t cluster, float* centroids,
                               const Point<width>& centre, Scorer<width>& scorer) {
  const auto before = Point<width>::load(shape, centroids, cluster);
  const unsigned dims = dims_within(width, shape);
  const unsigned count = totals.counts[cluster];
  Point<width> after = before;
#pragma unroll
  for (unsigned d = 0; d < width; ++d) {
    if (d >= dims || count == 0) continue;
    after.coordinates[d] = mean_of(static_cast<std::int64_t>(totals.sums[cluster * dims + d]), count, totals.scales[d]);
  }
  for (unsigned d = 0; d < width; ++d) {
    if (d < dims) centroids[cluster * dims + d] = after[d];
    scorer.coordinates[d] = after[d] - centre[d];
  }
  const float squared = squared_distance(after, centre);
  scorer.half_norm = squared / 2 - ErrorBound(width).centroid_slack(squared);
  return at_most(squared_distance(before, after));
}

// One block, since every cluster needs the longest step of all.
template <unsigned width>
__global__ void __launch_bounds__(threads)
    move_and_drift(Shape shape, Stopping stopping, Totals totals, const float* points, float* centroids,
                   Drift<width> drift, Progress* progress) {
  __shared__ float longest_step;
  if (!begin_update(progress, stopping)) return;
  if (threadIdx.x == 0) longest_step = 0;
  __syncthreads();  // nobody raises it before it is zero
  const auto centre = Point<width>::load(shape, points, 0);
  float own_longest = 0;
  for (std::uint32_t cluster = threadIdx.x; cluster < shape.k; cluster += threads) {
    const float step = move_centroid(shape, totals, cluster, centroids, centre, drift.scorers[cluster]);
    drift.of_cluster[cluster] += step;
    own_longest = fmaxf(own_longest, step);
  }
  raise_to(&longest_step, own_longest);
  __syncthreads();  // nobody reads it before all have raised it
  for (std::uint32_t cluster = threadIdx.x; cluster < shape.k; cluster += threads) {
    drift.of_cluster[cluster] = (drift.of_cluster[cluster] + longest_step) * (1 + 0x1p-21F);  // never rounded down
  }
}

}  // namespace kmeans::cuda
