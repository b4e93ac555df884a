// Step 3: assign a point and add it to its cluster in one pass.
//
// Step 2 has one kernel write every label, and another read it back, with the point. Here the two kernels are one,
// which is called fusion. So the points come from global memory once an iteration, and there is one launch fewer.
//
// Parent: 2_shared_sums.cl
// What remains: the search is a loop over any number of dimensions, which loads the point again for every
// centroid. See step 4.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#include "global_index.cl"
#include "lloyd.cl"

// atom_cmpxchg stores the new sum only if the old one is still what we expected, and returns what it found. If that is
// something else, we try again from there. It takes integers, so a sum is kept as the bits of a double.
void add_to_local(local ulong* sum, double value) {
  ulong expected;
  ulong found = 0;  // a first guess
  do {
    expected = found;
    found = atom_cmpxchg(sum, expected, as_ulong(as_double(expected) + value));
  } while (found != expected);
}

// Each address space needs its own function.
void add_to_global(global ulong* sum, double value) {
  ulong expected;
  ulong found = 0;
  do {
    expected = found;
    found = atom_cmpxchg(sum, expected, as_ulong(as_double(expected) + value));
  } while (found != expected);
}

kernel void assign_and_add(Shape shape, global const float* points, global const float* centroids, global uint* labels,
                           global uint* changed, global ulong* sums, global uint* counts, local float* near_centroids,
                           local ulong* own_sums, local uint* own_counts) {
  local uint own_changed;
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  const uint values = shape.k * shape.dims;
  for (uint value = item; value < values; value += items) near_centroids[value] = centroids[value];
  for (uint value = item; value < values; value += items) own_sums[value] = 0;
  for (uint cluster = item; cluster < shape.k; cluster += items) own_counts[cluster] = 0;
  if (item == 0) own_changed = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item needs every centroid, and nobody adds before all sums are zero

  bool has_changed = false;
  // The whole work-group goes round while its first work-item has a point, since all must reach the barrier.
  for (ulong i = global_index(); i - item < shape.n; i += get_global_size(0)) {
    barrier(CLK_LOCAL_MEM_FENCE);  // lanes leave add_to_local() one by one, and should search together again
    if (i >= shape.n) continue;
    const uint label = nearest_centroid(shape, points + i * shape.dims, near_centroids);
    if (label != labels[i]) {
      labels[i] = label;
      has_changed = true;
    }
    atomic_inc(&own_counts[label]);
    for (uint d = 0; d < shape.dims; ++d) {
      add_to_local(&own_sums[label * shape.dims + d], points[i * shape.dims + d]);
    }
  }
  if (has_changed) atomic_or(&own_changed, 1);
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads the sums or the flag before all have added
  if (item == 0 && own_changed) atomic_or(changed, 1);

  for (uint value = item; value < values; value += items) {
    add_to_global(&sums[value], as_double(own_sums[value]));
  }
  for (uint cluster = item; cluster < shape.k; cluster += items) {
    atomic_add(&counts[cluster], own_counts[cluster]);
  }
}

kernel void move_centroids(Shape shape, global const double* sums, global const uint* counts, global float* centroids) {
  const ulong value = global_index();
  if (value >= shape.k * shape.dims) return;
  const uint count = counts[value / shape.dims];
  if (count > 0) centroids[value] = (float)(sums[value] / count);
}
