// places[i] is the number of keys that are smaller than keys[i].

#define TILE 32  // also the size of a work-group

kernel void ranks(global const int* keys, global int* places, int n) {
  local int tile[TILE];
  const int i = get_global_id(0);
  const int lane = get_local_id(0);
  if (i >= n) return;

  const int mine = keys[i];
  int smaller = 0;
  for (int start = 0; start < n; start += TILE) {
    if (start + lane < n) tile[lane] = keys[start + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    const int loaded = min(TILE, n - start);
    for (int j = 0; j < loaded; ++j) smaller += tile[j] < mine;
  }
  places[i] = smaller;
}
