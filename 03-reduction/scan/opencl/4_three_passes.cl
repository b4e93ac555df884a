// Step 4: a work-group for each tile, in three passes.
//
// A work-group needs the total of all the tiles before its own, and cannot wait for other work-groups. So one launch
// adds up each tile, a second scans those totals as step 1 does, and a third scans each tile from the start that it has
// been given.
//
// Still slow because: each work-item loads one element, and then pays for a whole scan. See step 5.
//
// Parent: 1_kogge_stone.cl
#include "global_index.cl"

typedef struct {
  uint before;  // the total of the work-items before this one
  uint total;   // and that of the whole work-group
} Scanned;

// The rounds of step 1. All the work-items of the group must call it.
Scanned scan_group(uint value, local uint* tile) {
  const uint t = get_local_id(0);
  const uint items = get_local_size(0);
  tile[t] = value;
  for (uint stride = 1; stride < items; stride *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);  // this round reads what other work-items wrote in the round before
    const uint earlier = t >= stride ? tile[t - stride] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // all must have read, before any overwrites
    if (t >= stride) tile[t] += earlier;
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // every work-item reads the last element, which is the tile's total
  const Scanned scanned = {tile[t] - value, tile[items - 1]};
  barrier(CLK_LOCAL_MEM_FENCE);  // all must have read it, before the next call overwrites it
  return scanned;
}

kernel void add_up_tiles(global const uint* values, ulong n, global uint* totals, local uint* tile) {
  const ulong i = global_index();
  const Scanned scanned = scan_group(i < n ? values[i] : 0, tile);
  if (get_local_id(0) == 0) totals[get_group_id(0)] = scanned.total;
}

kernel void scan_in_one_group(global const uint* values, ulong n, int exclusive, global uint* sums, local uint* tile) {
  uint carry = 0;  // the total of the tiles before this one
  for (ulong first = 0; first < n; first += get_local_size(0)) {
    const ulong i = first + get_local_id(0);
    const uint value = i < n ? values[i] : 0;
    const Scanned scanned = scan_group(value, tile);
    if (i < n) sums[i] = carry + scanned.before + (exclusive ? 0 : value);
    carry += scanned.total;
  }
}

kernel void scan_tiles(global const uint* values, ulong n, int exclusive, global const uint* starts, global uint* sums,
                       local uint* tile) {
  const ulong i = global_index();
  const uint value = i < n ? values[i] : 0;
  const uint start = starts[get_group_id(0)] + scan_group(value, tile).before;
  if (i < n) sums[i] = start + (exclusive ? 0 : value);
}
