// The probe of few_dims.hpp.
#include "pieces.cl"
#include "point.cl"

// As in few_dims.hpp.
typedef struct {
  uint centroids;
  uint cells;
} Probe;

// The samples that are not queries follow those that are.
float distance_to(Shape shape, global const float* points, Point query, uint other) {
  const Point sample = load_point(shape, points, sample_row(get_num_groups(0) + other, shape.n));
  return sqrt(squared_distance(shape, query, sample));
}

// A work-group for each query. Floats that are not negative have the same order as their bits.
kernel WHOLE_GROUP void count_candidates(Shape shape, global const float* restrict points, Probe probe,
                                         float cell_radii, global uint* counts) {
  local uint radii[2];  // of a cluster, and of a cell
  local uint count;
  const Point query = load_point(shape, points, sample_row(get_group_id(0), shape.n));
  if (item() == 0) radii[0] = radii[1] = as_uint(INFINITY);
  if (item() == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody lowers a radius before that
  float2 least = INFINITY;
#pragma unroll 4
  for (uint other = item(); other < max(probe.centroids, probe.cells); other += ITEMS) {
    const float distance = distance_to(shape, points, query, other);
    least =
        fmin(least, (float2)(other < probe.centroids ? distance : INFINITY, other < probe.cells ? distance : INFINITY));
  }
  atomic_min(&radii[0], as_uint(least.x));
  atomic_min(&radii[1], as_uint(least.y));
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item needs both
  const float reach = as_float(radii[0]) + cell_radii * as_float(radii[1]);
  for (uint other = item(); other < probe.centroids; other += ITEMS) {
    if (distance_to(shape, points, query, other) < reach) atomic_inc(&count);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the count is complete
  if (item() == 0) counts[get_group_id(0)] = max(count, 1U);
}
