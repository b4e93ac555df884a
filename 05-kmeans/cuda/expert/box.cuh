// The box around a bundle, and its candidates: the centroids that could be the nearest to a point in it.
#pragma once

#include <cfloat>

#include "point.cuh"

namespace kmeans::cuda {

template <unsigned width>
struct Box {
  Point<width> low;
  Point<width> high;
};

// The favourite is the centroid nearest to the middle of the box. Any other would be right too, so the lower half of a
// distance's bits may give way to the centroid's number. The least of these ranks then names it.
template <unsigned width>
__device__ unsigned rank_as_favourite(const Box<width>& box, const Point<width>& centroid, std::uint32_t cluster) {
  Point<width> middle;
  for (unsigned d = 0; d < width; ++d) middle.coordinates[d] = box.low[d] / 2 + box.high[d] / 2;
  return (__float_as_uint(squared_distance(middle, centroid)) & ~no_cluster) | cluster;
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

}  // namespace kmeans::cuda
