// Step 2: each work-group keeps the centroids, and sums of its own, in local memory.
//
// The sums are integers, which OpenCL can add atomically. Read fixed_point.hpp and totals.cl now.
//
// Still slow because: the points are read twice, and the lanes with one label queue for one address. See step 3.
#include "totals.cl"

kernel WHOLE_GROUP void assign_labels(Shape shape, global const float* points, global const float* centroids,
                                      global uint* labels, global uint* changed, local float* near_centroids) {
  const uint dims = shape.dims;
  for (uint value = item(); value < shape.k * dims; value += ITEMS) near_centroids[value] = centroids[value];
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item needs every centroid

  bool has_changed = false;
  for (ulong i = global_index(); i < shape.n; i += get_global_size(0)) {
    uint nearest = 0;
    float least = INFINITY;
    for (uint cluster = 0; cluster < shape.k; ++cluster) {
      float squared = 0;
      for (uint d = 0; d < dims; ++d) {
        const float gap = points[i * dims + d] - near_centroids[cluster * dims + d];
        squared += gap * gap;
      }
      nearest = squared < least ? cluster : nearest;  // a tie goes to the lowest centroid
      least = fmin(least, squared);
    }
    has_changed |= nearest != labels[i];
    labels[i] = nearest;
  }
  if (has_changed) atomic_or(changed, 1);
}

kernel WHOLE_GROUP void add_to_clusters(Shape shape, global const float* points, global const uint* labels,
                                        global const float* scales, global uint* sums, global uint* counts,
                                        local uint* own_sums, local uint* own_counts) {
  const uint dims = shape.dims;
  for (uint word = item(); word < 2 * shape.k * dims; word += ITEMS) own_sums[word] = 0;
  for (uint cluster = item(); cluster < shape.k; cluster += ITEMS) own_counts[cluster] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody adds before all are zero

  for (ulong i = global_index(); i < shape.n; i += get_global_size(0)) {
    const uint cluster = labels[i];
    atomic_inc(&own_counts[cluster]);
    for (uint d = 0; d < dims; ++d) {
      add_to_local(&own_sums[2 * (cluster * dims + d)], to_fixed(points[i * dims + d], scales[d]));
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads before all have added

  for (uint value = item(); value < shape.k * dims; value += ITEMS) {
    add_to_global(&sums[2 * value], upsample(own_sums[2 * value + 1], own_sums[2 * value]));
  }
  for (uint cluster = item(); cluster < shape.k; cluster += ITEMS) atomic_add(&counts[cluster], own_counts[cluster]);
}
