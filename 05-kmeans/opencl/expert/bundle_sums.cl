// A work-group's sums in local memory, for the few clusters that nearby points leave and join. They claim
// slots in a small hash table. cuda/expert/bundle_sums.cuh gives the reasons.
#include "point.cl"

#define MOST_COPIES 8

typedef struct {
  uint tag;  // 0 while it is free, and then its cluster plus one
  uint count;
  uint halves[KNOWN_DIMS][2];
  uint padding;  // an odd number of words puts the copies into different banks
} Entry;

typedef struct {
  global const float* scales;
  global uint* sums;
  global uint* counts;
  local Entry* table;
  uint slots;   // a power of two, and over twice the clusters if there is room
  uint copies;  // also a power of two
} BundleSums;

// The greatest power of two that is not above `number`.
uint power_within(uint number) { return 1U << (31 - clz(number)); }

// The count goes with the first coordinate.
void add_to_cluster(const BundleSums* own, uint cluster, uint d, ulong sum, uint count) {
  if (sum != 0) add_to_global(&own->sums[2 * (cluster * KNOWN_DIMS + d)], sum);
  if (count != 0 && d == 0) atomic_add(&own->counts[cluster], count);
}

// For a whole work-group, which expects about so many `clusters`. Nobody may add before its next barrier.
void begin_table(BundleSums* own, uint clusters) {
  own->slots = min(4 * power_within(clusters + 1), (uint)SUM_ENTRIES);
  own->copies = min(SUM_ENTRIES / own->slots, (uint)MOST_COPIES);
  const uint fours = own->slots * own->copies * sizeof(Entry) / sizeof(uint4);
  for (uint i = item(); i < fours; i += get_local_size(0)) ((local uint4*)own->table)[i] = 0;
}

local Entry* entry_of(const BundleSums* own, uint slot, uint number) {
  return &own->table[(slot & (own->slots - 1)) * own->copies + (number & (own->copies - 1))];
}

// A cluster that finds no slot in a few tries goes straight to the totals.
void add_to_table(const BundleSums* own, uint cluster, ulong* values, uint count) {
  const uint tries = 4;
  local Entry* entry;
  bool is_own = false;
#pragma unroll
  for (uint tried = 0; tried < tries; ++tried) {
    if (is_own) break;
    entry = entry_of(own, cluster + tried, item());
    const uint tag = atomic_cmpxchg(&entry->tag, 0, cluster + 1);
    is_own = tag == 0 || tag == cluster + 1;
  }
  if (is_own) {
    atomic_add(&entry->count, count);
    // This is add_to_local(), but no coordinate waits for the one before.
    FOR_EACH_DIM(d, shape) { values[d] += atomic_add(&entry->halves[d][0], (uint)values[d]); }
    FOR_EACH_DIM(d, shape) { atomic_add(&entry->halves[d][1], (uint)(values[d] >> 32)); }
  } else {
    FOR_EACH_DIM(d, shape) { add_to_cluster(own, cluster, d, values[d], count); }
  }
}

// A `sign` of -1 takes the point out again.
void add_one_point(const BundleSums* own, uint cluster, Point point, int sign) {
  ulong values[KNOWN_DIMS];
  FOR_EACH_DIM(d, shape) { values[d] = to_fixed(coordinate(point, d), sign * own->scales[d]); }
  add_to_table(own, cluster, values, sign);
}

// The same, for `count` points whose sums are known.
void add_many_points(const BundleSums* own, uint cluster, global const ulong* sums, uint count, int sign) {
  ulong values[KNOWN_DIMS];
  FOR_EACH_DIM(d, shape) { values[d] = sign > 0 ? sums[d] : -sums[d]; }
  add_to_table(own, cluster, values, sign > 0 ? count : -count);
}

// For a whole work-group, with a work-item for each sum. The copies of one slot nearly always belong to one cluster,
// and then go out as one.
void finish_table(const BundleSums* own) {
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads before all have added
  for (uint value = item(); value < own->slots * KNOWN_DIMS; value += get_local_size(0)) {
    const uint d = value % KNOWN_DIMS;
    const uint slot = value / KNOWN_DIMS;
    uint tag = 0;
#pragma unroll
    for (uint number = 0; number < MOST_COPIES; ++number) tag = max(tag, entry_of(own, slot, slot + number)->tag);
    if (tag == 0) continue;
    uint count = 0;
    ulong sum = 0;
#pragma unroll
    for (uint number = 0; number < MOST_COPIES; ++number) {
      const local Entry* entry = entry_of(own, slot, slot + number);
      const ulong own_sum = upsample(entry->halves[d][1], entry->halves[d][0]);
      const uint own_tag = number < own->copies ? entry->tag : 0;
      count += own_tag == tag ? entry->count : 0;
      sum += own_tag == tag ? own_sum : 0;
      if (own_tag != tag && own_tag != 0) add_to_cluster(own, own_tag - 1, d, own_sum, entry->count);
    }
    add_to_cluster(own, tag - 1, d, sum, count);
  }
}
