// Step 1: each sum gathers its own points.
//
// In CUDA's step 1 each point scatters itself into its cluster's sums. OpenCL 1.2 has no atomic addition for floats,
// so here it is the other way round: one work-item owns one coordinate of one centroid, and looks at every point.
//
// Still slow because: only k * dims work-items share the summing, and each reads all the labels. See step 2.
#include "global_index.cl"

kernel void assign_labels(uint n, uint dims, uint k, global const float* points, global const float* centroids,
                          global uint* labels, global uint* changed) {
  const ulong i = global_index();
  if (i >= n) return;
  uint nearest = 0;
  float least = INFINITY;
  for (uint cluster = 0; cluster < k; ++cluster) {
    float squared = 0;
    for (uint d = 0; d < dims; ++d) {
      const float gap = points[i * dims + d] - centroids[(ulong)cluster * dims + d];
      squared += gap * gap;
    }
    if (squared < least) {  // a tie goes to the lowest centroid
      least = squared;
      nearest = cluster;
    }
  }
  if (nearest != labels[i]) {
    labels[i] = nearest;
    atomic_or(changed, 1);
  }
}

// Doubles are optional in OpenCL, so two things keep this float sum accurate. It adds offsets from the first member,
// which are small even far from the origin. And it carries what each addition rounds away into the next (Kahan's sum).
kernel void move_centroids(uint n, uint dims, uint k, global const float* points, global const uint* labels,
                           global float* centroids) {
  const ulong value = global_index();
  const ulong cluster = value / dims;
  const ulong d = value - cluster * dims;
  if (cluster >= k) return;
  float first = 0;
  float sum = 0;
  float lost = 0;
  uint count = 0;
  for (ulong i = 0; i < n; ++i) {
    if (labels[i] != cluster) continue;
    if (count == 0) first = points[i * dims + d];
    const float offset = (points[i * dims + d] - first) + lost;
    const float rounded = sum + offset;
    lost = offset - (rounded - sum);
    sum = rounded;
    ++count;
  }
  if (count > 0) centroids[value] = first + sum / count;
}
