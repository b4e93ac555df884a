// Step 2: the Brent-Kung scan. Go up the tree of a reduction, and then come down it to complete the other sums.
//
// That takes fewer than two additions for each element. No element is read and written by different work-items in the
// same round, so a round needs only one barrier.
//
// Still slow because: one work-group runs on one compute unit, and all the others are idle. OpenCL 1.2 has no shuffles,
// so there is no step 3. See step 4.
//
// Parent: 1_kogge_stone.cl

kernel void scan_in_one_group(global const uint* values, ulong n, int exclusive, global uint* sums, local uint* tile) {
  const uint t = get_local_id(0);
  const uint items = get_local_size(0);
  uint carry = 0;  // the total of the tiles before this one

  for (ulong first = 0; first < n; first += items) {
    const ulong i = first + t;
    const uint value = i < n ? values[i] : 0;
    tile[t] = value;

    uint stride = 1;
    for (; 2 * stride <= items; stride *= 2) {  // up
      barrier(CLK_LOCAL_MEM_FENCE);             // this round reads what other work-items wrote in the round before
      const uint right = 2 * stride * (t + 1) - 1;
      if (right < items) tile[right] += tile[right - stride];
    }
    for (stride /= 2; stride > 0; stride /= 2) {  // down
      barrier(CLK_LOCAL_MEM_FENCE);               // and so does this one
      const uint complete = 2 * stride * (t + 1) - 1;
      if (complete + stride < items) tile[complete + stride] += tile[complete];
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // every work-item reads its own sum and the tile's total, which others wrote

    if (i < n) sums[i] = carry + tile[t] - (exclusive ? value : 0);
    carry += tile[items - 1];
    barrier(CLK_LOCAL_MEM_FENCE);  // all must have read, before the next tile overwrites them
  }
}
