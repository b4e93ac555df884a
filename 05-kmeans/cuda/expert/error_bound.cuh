// How far a score of product_plan.hpp can be trusted. All lengths here are of the centred and scaled copies.
//
// There are two errors. The copies x and c lie a little way, dx and dc, from the rows that they stand for. That changes
// their distance D by at most dx + dc, however long they are. And the sum that makes a score is rounded. None of its
// partial sums is above (|x|^2 + |c|^2) / 2 + D^2 / 4, and it loses at most the share `summing` of that.
//
// Only centroids about as near as the nearest matter, so a far outlier blurs no scores but its own.
#pragma once

namespace kmeans::cuda {

struct alignas(8) PointMeasure {
  float half_norm;  // |x|^2 / 2
  float error;      // dx
};

// The greatest of each, over all centroids.
struct Extremes {
  float length;
  float error_share;  // dc is at most this share of |c|, plus ProductBound::flushed. It is below 1 / 2000.
  float drift;        // how far a centroid went in the latest update
};

// Quicker than sqrtf, and off by less than the factors below allow for. A negative number gives about zero.
inline __device__ float rough_root(float square) {
  const float positive = fmaxf(square, 0x1p-100F);
  return positive * rsqrtf(positive);
}

struct ProductBound {
  // At least the D of the centroid with this score, of any that is truly nearer, and the true distance to either.
  // It uses |c| <= |x| + D, by which the sum loses at most summing (1.5 |x|^2 + 1.25 D^2).
  __device__ float radius(float score, PointMeasure point, const Extremes& centroids) const {
    const float distance = rough_root((score + 3 * summing * point.half_norm) * (2 + 6 * summing));
    return 1.002F * distance + 2.01F * (point.error + centroids.error_share * length_of(point) + flushed);
  }

  // A centroid whose score is higher than the least by more than this is surely farther. The point's own error moves
  // both scores nearly alike: it counts only along the line between the two centroids.
  __device__ float margin(float radius, PointMeasure point, const Extremes& centroids) const {
    const float length = fminf(centroids.length, length_of(point) + radius);
    const float centroid_error = centroids.error_share * length + flushed;
    const float both_errors = point.error + centroid_error;
    const float of_sums = summing * (2 * point.half_norm + length * length + radius * radius / 2);
    const float of_copies = 2 * (point.error * fminf(radius, length) + centroid_error * radius);
    return 1.01F * (of_sums + of_copies + both_errors * both_errors / 2);
  }

  // By how much the nearest centroid is surely nearer than any whose score is `next` or more.
  __device__ float gap(float radius, float next, PointMeasure point) const {
    return 0.999F * rough_root((next - 3 * summing * point.half_norm) * (2 - 5 * summing)) - radius;
  }

  float summing;  // at most 1 / 60
  float flushed;  // the length of what a copy can lose because its tiny coordinates become zero

 private:
  static __device__ float length_of(PointMeasure point) { return 1.01F * rough_root(2 * point.half_norm); }
};

}  // namespace kmeans::cuda
