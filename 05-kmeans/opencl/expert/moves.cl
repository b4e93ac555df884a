// Part 5 of product_plan.hpp: take the list of the points that move to the totals.
//
// Atomics in global memory are slow, and all the sums would not fit in local memory. So a work-group takes a slice of
// the columns, for a share of the moves, and adds its own sums to the totals at its end. The host defines SLICE.
#include "product.cl"

#define TEAMS (ITEMS / SLICE)
#define AT_ONCE 8  // loads in flight, for each work-item

// Column `dims` stands for the count.
void add_to_totals(Shape shape, global uint* sums, global uint* counts, uint cluster, uint d, ulong value) {
  if (d == shape.dims) atomic_add(&counts[cluster], (uint)value);
  if (d < shape.dims) add_to_global(&sums[2 * ((ulong)cluster * shape.dims + d)], value);
}

// The last assignment is followed by no update, so its moves are only counted.
kernel WHOLE_GROUP void apply_moves(Shape shape, uint limit, global const float* points, global const uint4* moves,
                                    global const ListCounts* list_counts, global const float* scales, global uint* sums,
                                    global uint* counts, uint has_room, local uint* own_halves,
                                    global Progress* progress) {
  local uint flag;
  const uint count = progress->updates < limit ? list_counts->moves : 0;
  const uint slices = shape.dims / SLICE + 1;
  const uint shares = get_num_groups(0) / slices;
  const uint first_move = get_group_id(0) / slices * TEAMS * AT_ONCE;
  // With fewer moves than clusters, sums of its own would save no atomics.
  const bool is_worth_sums = first_move < count && 2 * max(count / shares, (uint)(TEAMS * AT_ONCE)) >= shape.k;
  const uint own_clusters = has_room && is_worth_sums ? shape.k : 0;
  for (uint i = item(); i < 2 * own_clusters * SLICE; i += ITEMS) own_halves[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody adds before all are zero

  const uint column = item() % SLICE;
  const uint d = get_group_id(0) % slices * SLICE + column;
  const float scale = d < shape.dims ? scales[d] : 1;
  for (uint first = first_move + item() / SLICE; first < count && d <= shape.dims; first += shares * TEAMS * AT_ONCE) {
    uint4 some[AT_ONCE];
    float values[AT_ONCE];
#pragma unroll
    for (uint m = 0; m < AT_ONCE; ++m)
      some[m] = first + m * TEAMS < count ? moves[first + m * TEAMS] : (uint4)(0, NO_LABEL, NO_LABEL, 0);
#pragma unroll
    for (uint m = 0; m < AT_ONCE; ++m) values[m] = d < shape.dims ? points[(ulong)some[m].x * shape.dims + d] : 1;
#pragma unroll
    for (uint side = 0; side < 2 * AT_ONCE; ++side) {
      const uint cluster = side % 2 == 0 ? some[side / 2].z : some[side / 2].y;
      const ulong value = to_fixed(side % 2 == 0 ? values[side / 2] : -values[side / 2], scale);
      if (cluster == NO_LABEL || value == 0) continue;
      if (own_clusters == 0) add_to_totals(shape, sums, counts, cluster, d, value);
      if (own_clusters > 0) add_to_local(own_halves + 2 * (cluster * SLICE + column), value);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody reads before all have added

  for (uint i = item(); i < own_clusters * SLICE; i += ITEMS) {
    const ulong sum = upsample(own_halves[2 * i + 1], own_halves[2 * i]);
    if (sum != 0) add_to_totals(shape, sums, counts, i / SLICE, d, sum);
  }
  report_assignment(progress, global_index() == 0 && list_counts->moves > 0, &flag);
}
