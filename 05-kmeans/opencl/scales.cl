// Finds the scales of fixed_point.hpp. scales.cpp launches these kernels.
#include "global_index.cl"
#include "lloyd.cl"

#define AT_ONCE 8  // loads in flight, for each work-item

// How far each column's farthest value lies from its first; or with `measures_losses`, from its own fixed-point form.
//
// The stride is a whole number of rows, so each work-item stays in one column. Floats that are not negative have the
// same order as their bits.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void measure_columns(Shape shape, global const float* points,
                                                                               uint measures_losses,
                                                                               global const float* scales,
                                                                               global uint* reach) {
  local uint own_reach[ITEMS];
  const uint item = get_local_id(0);
  own_reach[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody raises one before all are zero

  const ulong stride = get_num_groups(0) * ITEMS / shape.dims * shape.dims;
  const ulong end = global_index() < stride ? (ulong)shape.n * shape.dims : 0;
  const ulong column = global_index() % shape.dims;
  const float first = points[column];
  const float scale = measures_losses ? scales[column] : 1;
  const float step = ldexp(1.0F, -ilogb(scale));
  float farthest = 0;
  for (ulong i = global_index(); i < end; i += AT_ONCE * stride) {
    float values[AT_ONCE];
#pragma unroll
    for (uint m = 0; m < AT_ONCE; ++m) values[m] = i + m * stride < end ? points[i + m * stride] : first;
#pragma unroll
    for (uint m = 0; m < AT_ONCE; ++m) {
      farthest = fmax(farthest, fabs(values[m] - (measures_losses ? rint(values[m] * scale) * step : first)));
    }
  }
  atomic_max(&own_reach[item % shape.dims], as_uint(farthest));  // the place of the first work-item in this column
  barrier(CLK_LOCAL_MEM_FENCE);                                  // nobody reads before all have raised theirs

  if (item < shape.dims) atomic_max(&reach[column], own_reach[item]);
}

kernel void choose_scales(Shape shape, global const float* points, int bits, global const float* reach,
                          global float* scales) {
  const ulong d = global_index();
  if (d >= shape.dims) return;
  int exponent = 0;
  frexp(fabs(points[d]) + reach[d], &exponent);  // no value of this column is above 2^exponent
  scales[d] = ldexp(1.0F, min(bits - exponent, GREATEST_SCALE_EXPONENT));
}
