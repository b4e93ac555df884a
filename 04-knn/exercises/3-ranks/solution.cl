// places[i] is the number of keys that are smaller than keys[i].

#define TILE 32  // also the size of a work-group

kernel void ranks(global const int* keys, global int* places, int n) {
  local int tile[TILE];
  const int i = get_global_id(0);
  const int lane = get_local_id(0);

  // A work-item with no key stays, since every barrier needs the whole group.
  const int mine = i < n ? keys[i] : 0;
  int smaller = 0;
  for (int start = 0; start < n; start += TILE) {
    if (start + lane < n) tile[lane] = keys[start + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    const int loaded = min(TILE, n - start);
    for (int j = 0; j < loaded; ++j) smaller += tile[j] < mine;
    barrier(CLK_LOCAL_MEM_FENCE);  // all have read this tile, before any loads the next
  }
  if (i < n) places[i] = smaller;
}
