// Step 2: each work-group keeps the centroids, and sums of its own, in local memory.
//
// Each point now adds itself to its cluster, as in CUDA, and only a work-group's totals go to the global sums. OpenCL
// 1.2 cannot add floats or doubles atomically, so add_to_local() builds that from a compare-and-swap. CUDA does the
// same for shared memory, behind the scenes. But it has an instruction for global memory, where we need the loop too.
//
// Parent: 1_gathered_sums.cl
// What remains: the points are read twice (see step 3), and the work-items with one label spoil each other's
// tries (see step 5).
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

kernel void assign_labels(Shape shape, global const float* points, global const float* centroids, global uint* labels,
                          global uint* changed, local float* near_centroids) {
  local uint own_changed;
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  const uint values = shape.k * shape.dims;
  for (uint value = item; value < values; value += items) near_centroids[value] = centroids[value];
  if (item == 0) own_changed = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item needs every centroid

  bool has_changed = false;
  for (ulong i = global_index(); i < shape.n; i += get_global_size(0)) {
    const uint label = nearest_centroid(shape, points + i * shape.dims, near_centroids);
    if (label != labels[i]) {
      labels[i] = label;
      has_changed = true;
    }
  }
  if (has_changed) atomic_or(&own_changed, 1);
  barrier(CLK_LOCAL_MEM_FENCE);  // the flag is complete, so the work-group sends one atomic at most
  if (item == 0 && own_changed) atomic_or(changed, 1);
}

kernel void add_to_clusters(Shape shape, global const float* points, global const uint* labels, global ulong* sums,
                            global uint* counts, local ulong* own_sums, local uint* own_counts) {
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  const uint values = shape.k * shape.dims;
  for (uint value = item; value < values; value += items) own_sums[value] = 0;
  for (uint cluster = item; cluster < shape.k; cluster += items) own_counts[cluster] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody adds before all are zero

  for (ulong i = global_index(); i < shape.n; i += get_global_size(0)) {
    const uint label = labels[i];
    atomic_inc(&own_counts[label]);
    for (uint d = 0; d < shape.dims; ++d) {
      add_to_local(&own_sums[label * shape.dims + d], points[i * shape.dims + d]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads before all have added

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
