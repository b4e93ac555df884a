// Step 6: each lane of a warp has its own copy of the sums.
//
// The lanes of a warp add at the same moment, and those with the same label must take turns. Here each sum has 32
// copies side by side, and lane j uses only copy j. OpenCL does not tell how many work-items run as one, but adding is
// still atomic, so the copies are right for any number. At the end, the work-group adds the copies up.
//
// Parent: 5_integer_sums.cl
// Still slow because: a work-item has one point at a time, and loads every centroid again for it. See expert/fused.cl.
#include "fixed_point.cl"
#include "global_index.cl"
#include "lloyd.cl"

// atomic_add returns what was there before. So the work-item that makes the low half wrap round knows, and carries the
// one. Unsigned numbers wrap round, so negative ones add rightly too.
void add_to_local(local uint* low, local uint* high, ulong value) {
  const uint before = atomic_add(low, (uint)value);
  atomic_add(high, (uint)((value + before) >> 32));
}

// Each address space needs its own function.
void add_to_global(global uint* low, global uint* high, ulong value) {
  const uint before = atomic_add(low, (uint)value);
  atomic_add(high, (uint)((value + before) >> 32));
}

kernel void assign_and_add(Shape shape, global const float* points, global const float* centroids, global uint* labels,
                           global uint* changed, global const float* scales, global uint* sums, global uint* counts,
                           local float* near_centroids, local uint* own_lows, local uint* own_highs,
                           local uint* own_counts) {
  local uint own_changed;
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  const uint lane = item % COPIES;  // the host defines COPIES
  const uint values = shape.k * shape.dims;
  for (uint value = item; value < values; value += items) near_centroids[value] = centroids[value];
  for (uint place = item; place < values * COPIES; place += items) own_lows[place] = own_highs[place] = 0;
  for (uint place = item; place < shape.k * COPIES; place += items) own_counts[place] = 0;
  if (item == 0) own_changed = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item needs every centroid, and nobody adds before all sums are zero

  bool has_changed = false;
  for (ulong i = global_index(); i < shape.n; i += get_global_size(0)) {
    float point[DIMS];
    for (uint d = 0; d < DIMS; ++d) point[d] = points[i * DIMS + d];
    uint label = 0;
    float least = INFINITY;
    for (uint cluster = 0; cluster < shape.k; ++cluster) {
      float squared = 0;
      for (uint d = 0; d < DIMS; ++d) {
        const float gap = point[d] - near_centroids[cluster * DIMS + d];
        squared += gap * gap;
      }
      if (squared < least) {  // a tie goes to the lowest centroid
        least = squared;
        label = cluster;
      }
    }
    if (label != labels[i]) {
      labels[i] = label;
      has_changed = true;
    }
    atomic_inc(&own_counts[label * COPIES + lane]);
    for (uint d = 0; d < DIMS; ++d) {
      const uint place = (label * DIMS + d) * COPIES + lane;
      const ulong fixed = convert_long_rte(point[d] * scales[d]);
      add_to_local(&own_lows[place], &own_highs[place], fixed);
    }
  }
  if (has_changed) atomic_or(&own_changed, 1);
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads the sums or the flag before all have added
  if (item == 0 && own_changed) atomic_or(changed, 1);

  // Each lane starts at its own copy and goes round, so that here too the lanes use different banks.
  for (uint value = item; value < values; value += items) {
    ulong sum = 0;
#pragma unroll 1  // 1 means do not unroll: written out, this would take so many registers that fewer work-groups fit
    for (uint turn = 0; turn < COPIES; ++turn) {
      const uint place = value * COPIES + (lane + turn) % COPIES;
      sum += (ulong)own_highs[place] << 32 | own_lows[place];
    }
    add_to_global(&sums[2 * value], &sums[2 * value + 1], sum);
  }
  for (uint cluster = item; cluster < shape.k; cluster += items) {
    uint count = 0;
#pragma unroll 1
    for (uint turn = 0; turn < COPIES; ++turn) count += own_counts[cluster * COPIES + (lane + turn) % COPIES];
    atomic_add(&counts[cluster], count);
  }
}

kernel void move_centroids(Shape shape, global const float* scales, global const uint* sums, global const uint* counts,
                           global float* centroids) {
  const ulong value = global_index();
  if (value >= shape.k * shape.dims) return;
  const uint count = counts[value / shape.dims];
  const long sum = (ulong)sums[2 * value + 1] << 32 | sums[2 * value];
  if (count > 0) centroids[value] = mean_of(sum, count, scales[value % shape.dims]);
}
