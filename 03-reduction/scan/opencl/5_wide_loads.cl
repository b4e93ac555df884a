// Step 5: each work-item takes four neighbouring elements, in one 16-byte load, and scans them by itself.
//
// Only their total goes into the work-group's scan. A work-item then has four times as many bytes in flight, the scan
// runs a quarter as often, and the second pass has a quarter as many tiles.
//
// Still slow because: a tile is still small, and pays for twenty barriers. See expert/.
//
// Parent: 4_three_passes.cl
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

// Elements i to i + 3, with 0 for any that are past the end.
uint4 load_four(global const uint* values, ulong n, ulong i) {
  if (i + 4 <= n) return *(global const uint4*)(values + i);
  return (uint4)(i < n ? values[i] : 0, i + 1 < n ? values[i + 1] : 0, i + 2 < n ? values[i + 2] : 0, 0);
}

void store_four(global uint* sums, ulong n, ulong i, uint4 four) {
  if (i + 4 <= n) {
    *(global uint4*)(sums + i) = four;
    return;
  }
  if (i < n) sums[i] = four.x;
  if (i + 1 < n) sums[i + 1] = four.y;
  if (i + 2 < n) sums[i + 2] = four.z;
}

uint add_four(uint4 four) { return four.x + four.y + four.z + four.w; }

uint4 scan_four(uint start, uint4 four, int exclusive) {
  const uint x = start + four.x;
  const uint y = x + four.y;
  const uint z = y + four.z;
  return exclusive ? (uint4)(start, x, y, z) : (uint4)(x, y, z, z + four.w);
}

kernel void add_up_tiles(global const uint* values, ulong n, global uint* totals, local uint* tile) {
  const ulong i = 4 * global_index();
  const Scanned scanned = scan_group(add_four(load_four(values, n, i)), tile);
  if (get_local_id(0) == 0) totals[get_group_id(0)] = scanned.total;
}

kernel void scan_in_one_group(global const uint* values, ulong n, int exclusive, global uint* sums, local uint* tile) {
  uint carry = 0;  // the total of the tiles before this one
  for (ulong first = 0; first < n; first += 4 * get_local_size(0)) {
    const ulong i = first + 4 * get_local_id(0);
    const uint4 four = load_four(values, n, i);
    const Scanned scanned = scan_group(add_four(four), tile);
    store_four(sums, n, i, scan_four(carry + scanned.before, four, exclusive));
    carry += scanned.total;
  }
}

kernel void scan_tiles(global const uint* values, ulong n, int exclusive, global const uint* starts, global uint* sums,
                       local uint* tile) {
  const ulong i = 4 * global_index();
  const uint4 four = load_four(values, n, i);
  const uint start = starts[get_group_id(0)] + scan_group(add_four(four), tile).before;
  store_four(sums, n, i, scan_four(start, four, exclusive));
}
