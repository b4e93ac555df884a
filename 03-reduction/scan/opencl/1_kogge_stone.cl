// Step 1: the Kogge-Stone scan. Each element adds the one that is 1 place before it, then 2 places, then 4, and so on.
//
// Every round doubles the number of elements that a sum covers. One work-group walks through the array a tile at a
// time, and carries the total so far from each tile to the next.
//
// Still slow because: nearly every work-item adds in every round, which is nine times the additions of a plain loop.
// See step 2.

kernel void scan_in_one_group(global const uint* values, ulong n, int exclusive, global uint* sums, local uint* tile) {
  const uint t = get_local_id(0);
  const uint items = get_local_size(0);
  uint carry = 0;  // the total of the tiles before this one

  for (ulong first = 0; first < n; first += items) {
    const ulong i = first + t;
    const uint value = i < n ? values[i] : 0;
    tile[t] = value;

    for (uint stride = 1; stride < items; stride *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);  // this round reads what other work-items wrote in the round before
      const uint earlier = t >= stride ? tile[t - stride] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);  // all must have read, before any overwrites
      if (t >= stride) tile[t] += earlier;
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // every work-item reads the last element, which is the tile's total

    if (i < n) sums[i] = carry + tile[t] - (exclusive ? value : 0);
    carry += tile[items - 1];
    barrier(CLK_LOCAL_MEM_FENCE);  // all must have read it, before the next tile overwrites it
  }
}
