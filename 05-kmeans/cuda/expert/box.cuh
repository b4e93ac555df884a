// The box around a bundle, and its candidates: the centroids that could be the nearest to a point in it.
#pragma once

#include <cfloat>

#include "expert/cell_tree.hpp"
#include "point.cuh"
#include "totals.cuh"

namespace kmeans::cuda {

template <unsigned width>
struct Box {
  Point<width> low;
  Point<width> high;
};

// For a whole block. The stride is a whole number of points, so each thread stays in one column.
template <unsigned width>
__device__ void measure_box(const Point<width>* points, unsigned count, Box<width>* box) {
  constexpr unsigned stride = bundle_threads / width * width;
  __shared__ float lows[bundle_threads];
  __shared__ float highs[bundle_threads];
  const auto* values = reinterpret_cast<const float*>(points);
  float low = infinity;
  float high = -infinity;
#pragma unroll 8
  for (unsigned i = threadIdx.x; i < count * width; i += stride) {
    low = fminf(low, values[i]);
    high = fmaxf(high, values[i]);
  }
  lows[threadIdx.x] = low;
  highs[threadIdx.x] = high;
  __syncthreads();  // the first thread of each column needs the others' results
  if (threadIdx.x < width) {
#pragma unroll 8
    for (unsigned other = threadIdx.x; other < stride; other += width) {
      low = fminf(low, lows[other]);
      high = fmaxf(high, highs[other]);
    }
    box->low.coordinates[threadIdx.x] = low;
    box->high.coordinates[threadIdx.x] = high;
  }
  __syncthreads();  // and every thread needs the box
}

// For a whole block. The favourite is the centroid nearest to the middle of the box. Any other would be right too, so
// the lower half of a distance's bits may give way to the centroid's number.
template <unsigned width>
__device__ std::uint32_t find_favourite(Shape shape, const Box<width>& box, const float* centroids) {
  __shared__ unsigned warps_least[bundle_threads / warp_size];
  Point<width> middle;
  for (unsigned d = 0; d < width; ++d) middle.coordinates[d] = box.low[d] / 2 + box.high[d] / 2;
  unsigned least = UINT32_MAX;
#pragma unroll 2
  for (std::uint32_t cluster = threadIdx.x; cluster < shape.k; cluster += bundle_threads) {
    const float squared = squared_distance(middle, Point<width>::load(shape, centroids, cluster));
    least = min(least, (__float_as_uint(squared) & ~no_cluster) | cluster);
  }
  for (int flip = warp_size / 2; flip > 0; flip /= 2) least = min(least, __shfl_xor_sync(all_lanes, least, flip));
  if (lane() == 0) warps_least[threadIdx.x / warp_size] = least;
  __syncthreads();  // every thread needs each warp's
  for (const unsigned other : warps_least) least = min(least, other);
  return least & no_cluster;
}

// A centroid is out if the favourite is nearer than it to every point of the box. The points that are nearer to one of
// two centroids lie on one side of a plane, so it is enough to try the corner that lies farthest toward the rival.
template <unsigned width>
struct CornerTest {
  // More than rounding can change the two squared distances by, at that corner and at any other point.
  static constexpr float rounding_share = 0x1p-17F;

  __device__ CornerTest(const Box<width>& tested, const Point<width>& chosen) : box(tested), favourite(chosen) {
    Point<width> farthest;
    for (unsigned d = 0; d < width; ++d) {
      farthest.coordinates[d] = favourite[d] - box.low[d] > box.high[d] - favourite[d] ? box.low[d] : box.high[d];
    }
    slack = squared_distance(farthest, favourite) * rounding_share + 64 * FLT_MIN;
  }

  // A copy of the favourite has a higher number, and so loses every tie.
  __device__ bool is_rival(const Point<width>& centroid) const {
    Point<width> corner;
    bool is_copy = true;
    for (unsigned d = 0; d < width; ++d) {
      corner.coordinates[d] = centroid[d] > favourite[d] ? box.high[d] : box.low[d];
      is_copy &= centroid[d] == favourite[d];
    }
    const float lead = squared_distance(corner, centroid) * (1 - rounding_share) - squared_distance(corner, favourite);
    return lead <= slack && !is_copy;
  }

  Box<width> box;
  Point<width> favourite;
  float slack;
};

// For a whole block. Sets a bit of `candidates` for each. Returns the only one, or no_cluster if there are several.
template <unsigned width>
__device__ std::uint32_t find_candidates(Shape shape, const Box<width>& box, const float* centroids,
                                         unsigned* candidates) {
  const std::uint32_t favourite = find_favourite(shape, box, centroids);
  const CornerTest<width> test(box, Point<width>::load(shape, centroids, favourite));
  bool has_rival = false;
  for (std::uint32_t cluster = threadIdx.x; cluster - lane() < shape.k; cluster += bundle_threads) {
    const bool is_rival = cluster < shape.k && test.is_rival(Point<width>::load(shape, centroids, cluster));
    const unsigned bits = __ballot_sync(all_lanes, is_rival || cluster == favourite);
    if (lane() == 0) candidates[cluster / warp_size] = bits;
    has_rival |= is_rival;
  }
  return __syncthreads_or(has_rival) != 0 ? no_cluster : favourite;
}

}  // namespace kmeans::cuda
