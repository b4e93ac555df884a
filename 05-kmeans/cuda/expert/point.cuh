// A point in registers, and its nearest centroid.
#pragma once

#include <numeric>

#include "expert/scores.hpp"
#include "expert/widths.hpp"
#include "lloyd.hpp"

namespace kmeans::cuda {

// The alignment lets the compiler fetch up to four coordinates with one load. Shorter rows are padded with zeros.
template <unsigned width>
struct alignas(std::gcd(width, 4U) * sizeof(float)) Point {
  static __device__ Point load(Shape shape, const float* rows, std::size_t i) {
    if (dims_within(width, shape) == width) return reinterpret_cast<const Point*>(rows)[i];
    Point point;
    for (unsigned d = 0; d < width; ++d) point.coordinates[d] = d < shape.dims ? rows[i * shape.dims + d] : 0;
    return point;
  }
  __device__ float operator[](unsigned d) const { return coordinates[d]; }

  float coordinates[width];
};

template <unsigned width>
__device__ float squared_distance(const Point<width>& a, const Point<width>& b) {
  float squared = 0;
  for (unsigned d = 0; d < width; ++d) squared = fmaf(a[d] - b[d], a[d] - b[d], squared);
  return squared;
}

// One of any other size stays in memory.
template <>
struct Point<0> {
  static __device__ Point load(Shape shape, const float* rows, std::size_t i) { return {rows + i * shape.dims}; }
  __device__ float operator[](unsigned d) const { return coordinates[d]; }

  const float* coordinates;
};

// nearest_centroid() of lloyd.hpp for several points at once, so that they share the load of each centroid.
template <unsigned count>
struct NearestSoFar {
  __device__ NearestSoFar() {
    for (float& squared : least) squared = infinity;
  }

  template <unsigned known_dims>
  __device__ void offer(Shape shape, const Point<known_dims> (&points)[count], const float* centroids,
                        std::uint32_t cluster) {
    const auto centroid = Point<known_dims>::load(shape, centroids, cluster);
    for (unsigned p = 0; p < count; ++p) {
      float squared = 0;
      for (unsigned d = 0; d < (known_dims > 0 ? known_dims : shape.dims); ++d) {
        const float gap = points[p][d] - centroid[d];
        squared = fmaf(gap, gap, squared);
      }
      labels[p] = squared < least[p] ? cluster : labels[p];
      least[p] = fminf(least[p], squared);
    }
  }

  float least[count];
  std::uint32_t labels[count] = {};
};

template <unsigned known_dims, unsigned count>
__device__ void find_nearest(Shape shape, const Point<known_dims> (&points)[count], const float* centroids,
                             std::uint32_t (&labels)[count]) {
  NearestSoFar<count> nearest;
#pragma unroll 4
  for (std::uint32_t cluster = 0; cluster < shape.k; ++cluster) nearest.offer(shape, points, centroids, cluster);
  for (unsigned p = 0; p < count; ++p) labels[p] = nearest.labels[p];
}

}  // namespace kmeans::cuda
