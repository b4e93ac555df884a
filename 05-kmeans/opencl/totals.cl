// Every cluster's sums and count in global memory, in the fixed point of fixed_point.hpp.
//
// This is the way round the missing float atomics. The usual one, a loop on atomic_cmpxchg, is slow under contention,
// and a float sum stops growing at 2^24 points. OpenCL 1.2 promises only 32-bit atomics, so a sum has two halves.
#include "global_index.cl"

#define ITEMS 256  // of a work-group
#define WHOLE_GROUP __attribute__((reqd_work_group_size(ITEMS, 1, 1)))

// As in lloyd.hpp. The host defines KNOWN_DIMS as in known_dims.hpp.
typedef struct {
  uint n;
  uint dims;
  uint k;
} Shape;

uint dims_of(Shape shape) { return KNOWN_DIMS > 0 ? KNOWN_DIMS : shape.dims; }
uint item(void) { return get_local_id(0); }

// CUDA's __syncthreads_or, for a whole work-group.
bool any_in_group(bool is_so, local uint* flag) {
  if (item() == 0) *flag = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_so) atomic_or(flag, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *flag != 0;
}

ulong to_fixed(float value, float scale) { return convert_long_rte(value * scale); }

// Whoever makes the low half wrap round carries the one. Each address space needs its own function.
void add_to_global(global uint* halves, ulong value) {
  const uint before = atomic_add(&halves[0], (uint)value);
  atomic_add(&halves[1], (uint)((value + before) >> 32));
}
void add_to_local(local uint* halves, ulong value) {
  const uint before = atomic_add(&halves[0], (uint)value);
  atomic_add(&halves[1], (uint)((value + before) >> 32));
}

// One coordinate of one centroid. An empty cluster's stays.
void move_centroid(Shape shape, ulong value, global const uint* sums, global const uint* counts,
                   global const float* scales, global float* centroids) {
  const ulong cluster = value / shape.dims;
  const long count = counts[cluster];
  if (count == 0) return;
  const long sum = upsample(sums[2 * value + 1], sums[2 * value]);
  const long whole = sum / count;
  const float mean = (float)whole + (float)(sum - whole * count) / count;
  centroids[value] = ldexp(mean, -ilogb(scales[value - cluster * shape.dims]));  // a division need not be exact
}

// How far each column's farthest value lies from its first. The stride is a whole number of rows, so each work-item
// stays in one column. Floats that are not negative have the same order as their bits.
kernel WHOLE_GROUP void measure_reach(Shape shape, global const float* points, global uint* reach) {
  local uint own_reach[ITEMS];
  own_reach[item()] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong stride = get_num_groups(0) * ITEMS / shape.dims * shape.dims;
  const ulong end = global_index() < stride ? (ulong)shape.n * shape.dims : 0;
  const ulong column = global_index() % shape.dims;
  const float first = points[column];
  float farthest = 0;
#pragma unroll 8
  for (ulong i = global_index(); i < end; i += stride) farthest = fmax(farthest, fabs(points[i] - first));
  atomic_max(&own_reach[item() % shape.dims], as_uint(farthest));  // the place of the first work-item in this column
  barrier(CLK_LOCAL_MEM_FENCE);

  if (item() < shape.dims) atomic_max(&reach[column], own_reach[item()]);
}

kernel void choose_scales(Shape shape, global const float* points, int bits, global const float* reach,
                          global float* scales) {
  const ulong d = global_index();
  if (d >= shape.dims) return;
  int exponent = 0;
  frexp(fabs(points[d]) + reach[d], &exponent);  // no value of this column is above 2^exponent
  scales[d] = ldexp(1.0F, min(bits - exponent, 126));
}

kernel void move_centroids(Shape shape, global const uint* sums, global const uint* counts, global const float* scales,
                           global float* centroids) {
  if (global_index() < (ulong)shape.k * shape.dims)
    move_centroid(shape, global_index(), sums, counts, scales, centroids);
}
