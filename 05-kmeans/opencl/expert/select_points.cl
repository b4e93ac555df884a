// Part 2 of product_plan.hpp: list the points whose gap is used up.
#include "product.cl"

// For a whole work-group. Returns the place in a list for each work-item that wants one, with one global atomic.
uint place_in_list(bool wants_place, global uint* list_count, local uint* own_count) {
  if (item() == 0) *own_count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody counts before it is zero
  const uint own_place = wants_place ? atomic_inc(own_count) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // all have counted
  if (item() == 0 && *own_count > 0) *own_count = atomic_add(list_count, *own_count);
  barrier(CLK_LOCAL_MEM_FENCE);  // it is now the work-group's first place
  return *own_count + own_place;
}

// A point's own centroid may have gone straight away from it, and the one that drifted most straight towards it.
kernel WHOLE_GROUP void select_points(uint n, global uint* labels, global float* gaps, global const float* drifts,
                                      global const Extremes* extremes, global uint* selected,
                                      global ListCounts* list_counts, global const Progress* progress) {
  local uint own_count;
  const float round_down = 1 - 0x1p-22F;
  const ulong i = global_index();
  const bool has_point = i < n && progress->iterations == 0;
  float gap = 0;
  if (has_point && progress->updates == 0) labels[i] = NO_LABEL;
  if (has_point && progress->updates > 0) gap = gaps[i] * round_down - (drifts[labels[i]] + as_float(extremes->drift));
  if (gap > 0) gaps[i] = gap;
  const bool is_selected = has_point && gap <= 0;
  const uint place = place_in_list(is_selected, &list_counts->selected, &own_count);
  if (is_selected) selected[place] = i;
}
