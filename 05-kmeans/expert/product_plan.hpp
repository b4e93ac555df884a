// The plan of `tiled-product` and `tensor-cores`, for many dimensions and clusters.
//
// A point x's score for a centroid c is |x|^2 / 2 + |c|^2 / 2 - x.c, which is half their squared distance. All the x.c
// together are a matrix product, but a score has a far larger rounding error than a distance has. So:
//
//   1. Once: centre and scale the points, and for the tensor cores make a copy of them in half precision.
//   2. Select the points whose label may have changed. Each has a gap, by which its own centroid is surely nearer than
//      any other. The gap shrinks by as much as the centroids drift, and a point is skipped while some of it is left.
//   3. Score the selected points against every centroid. The scores are never stored. The least, and a bound on its
//      error, set a threshold, and the centroids that come below it are the point's candidates.
//   4. Most points have one candidate, which is their label. Settle the others by exact distances.
//   5. Only the points that move to another cluster touch the totals.
//   6. Move the centroids, measure their drift, and make their copy.
//
// The gap is the difference of the two bounds in G. Hamerly, "Making k-means even faster", SDM 2010.
#pragma once

#include "harness/errors.hpp"
#include "lloyd.hpp"

namespace kmeans {

// The centroids come in chunks. Four threads share a point, and each has eight columns of every chunk.
inline constexpr unsigned point_sharers = 4;
inline constexpr unsigned own_columns = 8;
inline constexpr unsigned chunk_size = point_sharers * own_columns;

// Past these, errors of errors would count, and a chunk's number would take too many of a score's bits.
constexpr bool suits_product(Shape shape) { return shape.dims <= 1U << 16 && shape.k <= 1U << 19; }

inline void require_product_suits(Shape shape) {
  if (!suits_product(shape)) throw gpulab::Skip("it is for up to 65,536 dimensions and 524,288 clusters");
}

// The low bits of a score that hold the number of its chunk.
constexpr std::uint32_t mask_of_chunks(std::uint32_t centroid_slots) {
  std::uint32_t mask = 0;
  while ((mask + 1) * chunk_size < centroid_slots) mask = 2 * mask + 1;
  return mask;
}

}  // namespace kmeans
