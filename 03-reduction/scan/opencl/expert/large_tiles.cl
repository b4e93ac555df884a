// The three passes of step 5, on tiles so large that the barriers and the second pass no longer count.
//
// What remains: the input is read twice. OpenCL 1.2 does not promise that a work-group makes progress while another
// waits for it, so CUDA's look-back could hang here.
#include "tiles.cl"

// It goes backwards, so that the first tiles are still in the cache when the third pass starts with them.
KERNEL add_up_tiles(global const uint* values, ulong n, global uint* totals) {
  local Shared shared;
  const ulong tile = get_num_groups(0) - 1 - get_group_id(0);
  const uint total = add_up_tile(values, n, tile, &shared);
  if (get_local_id(0) == 0) totals[tile] = total;
}

KERNEL scan_in_one_group(global const uint* values, ulong n, int exclusive, global uint* sums) {
  local Shared shared;
  uint carry = 0;
  for (ulong tile = 0; tile * TILE_SIZE < n; ++tile) {
    uint4 fours[ROWS];
    load_tile(values, n, tile, fours);
    carry = scan_tile(fours, carry, exclusive, sums, n, tile, &shared);
  }
}

KERNEL scan_tiles(global const uint* values, ulong n, int exclusive, global const uint* starts, global uint* sums) {
  local Shared shared;
  const ulong tile = get_group_id(0);
  uint4 fours[ROWS];
  load_tile(values, n, tile, fours);
  scan_tile(fours, starts[tile], exclusive, sums, n, tile, &shared);
}
