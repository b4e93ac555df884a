// What the tests of drift.hpp need to know of the centroids, and the kernel that moves them and keeps it up to date.
#pragma once

#include <cfloat>

#include "device_loop.cuh"
#include "expert/drift.hpp"
#include "point.cuh"

namespace kmeans::cuda {

// More than rounding can change a distance by, and more than underflow can.
inline constexpr float rounding_share = 0x1p-18F;
inline constexpr float underflow_distance = 0x1p-59F;

// Far cheaper than sqrtf, and off by a few roundings.
inline __device__ float quick_root(float squared) {
  const float inside = fminf(fmaxf(squared, FLT_MIN), FLT_MAX);
  return inside * rsqrtf(inside);
}

// Bounds on a distance whose square has been computed.
inline __device__ float at_least(float squared) { return quick_root(squared) * (1 - rounding_share); }
inline __device__ float at_most(float squared) {
  return quick_root(squared) * (1 + rounding_share) + underflow_distance;
}

// A centroid, measured from the first point, for the scores of scores.hpp.
template <unsigned width>
struct alignas(16) Scorer {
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
        last_seen(gpu.scratch<Point<width>>(shape.k)),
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
  Point<width>* last_seen;  // each centroid, padded, as it was when the drift was last updated
  Scorer<width>* scorers;
};

// Makes the centroid's scorer, and returns how far it has come since this was last done.
template <unsigned width>
__device__ float follow_centroid(const Point<width>& centroid, const Point<width>& centre, bool is_first,
                                 Point<width>& before, Scorer<width>& scorer) {
  const float step = is_first ? 0 : at_most(squared_distance(before, centroid));
  const float squared = squared_distance(centroid, centre);
  Scorer<width> made;
  for (unsigned d = 0; d < width; ++d) made.coordinates[d] = centroid[d] - centre[d];
  made.half_norm = squared / 2 - ErrorBound(width).centroid_slack(squared);
  scorer = made;
  before = centroid;
  return step;
}

// For a whole block, which must be the only one, since every cluster needs the longest step of all.
template <unsigned width>
__device__ void follow_centroids(Shape shape, const float* points, const float* centroids, const Drift<width>& drift,
                                 bool is_first) {
  __shared__ float longest_step;
  if (threadIdx.x == 0) longest_step = 0;
  __syncthreads();  // nobody raises it before it is zero, and the centroids are complete
  const auto centre = Point<width>::load(shape, points, 0);
  float own_longest = 0;
  for (std::uint32_t cluster = threadIdx.x; cluster < shape.k; cluster += blockDim.x) {
    const float step = follow_centroid(Point<width>::load(shape, centroids, cluster), centre, is_first,
                                       drift.last_seen[cluster], drift.scorers[cluster]);
    drift.of_cluster[cluster] = is_first ? 0 : drift.of_cluster[cluster] + step;
    own_longest = fmaxf(own_longest, step);
  }
  raise_to(&longest_step, own_longest);
  __syncthreads();  // nobody reads it before all have raised it
  for (std::uint32_t cluster = threadIdx.x; cluster < shape.k; cluster += blockDim.x) {
    drift.of_cluster[cluster] = (drift.of_cluster[cluster] + longest_step) * (1 + 0x1p-21F);  // never rounded down
  }
}

inline constexpr unsigned most_drift_threads = 1024;

// One block. Before the first iteration there is nothing to move the centroids to.
template <unsigned width>
__global__ void __launch_bounds__(most_drift_threads)
    move_and_drift(Shape shape, Stopping stopping, Totals totals, const float* points, float* centroids,
                   Drift<width> drift, bool is_first, Progress* progress) {
  if (!is_first && !begin_update(progress, stopping)) return;
  for (unsigned value = threadIdx.x; !is_first && value < shape.centroid_values(); value += blockDim.x) {
    totals.move_centroid(shape, value, centroids);
  }
  follow_centroids(shape, points, centroids, drift, is_first);
}

}  // namespace kmeans::cuda
