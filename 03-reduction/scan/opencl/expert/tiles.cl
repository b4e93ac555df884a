// A work-group's work on one large tile. The host defines ITEMS, the size of a work-group, and ROWS.
//
// A row is one 16-byte load by each work-item, so every access is coalesced. The elements stay in registers. Only the
// total of each four goes through local memory, where a work-item finds ROWS neighbouring ones to scan by itself.

#define FOURS (ITEMS * ROWS)
#define TILE_SIZE (4 * FOURS)
#define KERNEL kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void

// A gap after every 32 words keeps work-items that are ROWS words apart out of each other's banks.
#define PADDED(i) ((i) + (i) / 32)

typedef struct {
  uint fours[PADDED(FOURS)];
  uint rounds[2][ITEMS];
} Shared;

typedef struct {
  uint before;  // the total of the work-items before this one
  uint total;   // and that of the whole work-group
} Scanned;

// Kogge-Stone. The rounds use two arrays in turn, so none overwrites what the last is reading, and one barrier will do.
Scanned scan_group(uint value, local Shared* shared) {
  const uint t = get_local_id(0);
  uint sum = value;
  uint side = 0;
#pragma unroll
  for (uint stride = 1; stride < ITEMS; stride *= 2, side ^= 1) {
    shared->rounds[side][t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);  // each reads what another has just written
    if (t >= stride) sum += shared->rounds[side][t - stride];
  }
  shared->rounds[side][t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);  // all read the last, which is the total
  const Scanned scanned = {sum - value, shared->rounds[side][ITEMS - 1]};
  barrier(CLK_LOCAL_MEM_FENCE);  // all must have read it, before the next call overwrites it
  return scanned;
}

uint add_four(uint4 four) { return four.x + four.y + four.z + four.w; }

// Only the last tile can be partial. Every other is spared the tests, so that all its loads are in flight together.
void load_tile(global const uint* values, ulong n, ulong tile, uint4* fours) {
  const ulong first = tile * TILE_SIZE + 4 * get_local_id(0);
  if ((tile + 1) * TILE_SIZE <= n) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) fours[row] = ((global const uint4*)(values + first))[row * ITEMS];
    return;
  }
#pragma unroll
  for (uint row = 0; row < ROWS; ++row) {
    const ulong i = first + 4 * row * ITEMS;
    fours[row] = (uint4)(i < n ? values[i] : 0, i + 1 < n ? values[i + 1] : 0, i + 2 < n ? values[i + 2] : 0,
                         i + 3 < n ? values[i + 3] : 0);
  }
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

uint add_up_tile(global const uint* values, ulong n, ulong tile, local Shared* shared) {
  uint4 fours[ROWS];
  load_tile(values, n, tile, fours);
  uint total = 0;
#pragma unroll
  for (uint row = 0; row < ROWS; ++row) total += add_four(fours[row]);
  return scan_group(total, shared).total;
}

// Replaces each total in shared->fours by the total of those before it, and returns that of all.
uint scan_totals_of_fours(local Shared* shared) {
  const uint first = get_local_id(0) * ROWS;
  uint total = 0;
#pragma unroll
  for (uint k = 0; k < ROWS; ++k) total += shared->fours[PADDED(first + k)];
  const Scanned scanned = scan_group(total, shared);
  uint before = scanned.before;
#pragma unroll
  for (uint k = 0; k < ROWS; ++k) {
    const uint own = shared->fours[PADDED(first + k)];
    shared->fours[PADDED(first + k)] = before;
    before += own;
  }
  return scanned.total;
}

// Scans what load_tile() gave, from `start` on, and returns the running total at the tile's end.
uint scan_tile(const uint4* fours, uint start, int exclusive, global uint* sums, ulong n, ulong tile,
               local Shared* shared) {
  const uint t = get_local_id(0);
#pragma unroll
  for (uint row = 0; row < ROWS; ++row) shared->fours[PADDED(row * ITEMS + t)] = add_four(fours[row]);
  barrier(CLK_LOCAL_MEM_FENCE);  // other work-items scan these
  const uint total = scan_totals_of_fours(shared);
  barrier(CLK_LOCAL_MEM_FENCE);  // and now each reads its own places again

#pragma unroll
  for (uint row = 0; row < ROWS; ++row) {
    const uint before = start + shared->fours[PADDED(row * ITEMS + t)];
    const uint x = before + fours[row].x;
    const uint y = x + fours[row].y;
    const uint z = y + fours[row].z;
    store_four(sums, n, tile * TILE_SIZE + 4 * (row * ITEMS + t),
               exclusive ? (uint4)(before, x, y, z) : (uint4)(x, y, z, z + fours[row].w));
  }
  return start + total;
}
