// Step 3: assign and sum in one pass, while the point is still in registers.
//
// Each lane has its own copy of the sums (lane_sums.cl), so no lane waits for another. A work-item takes eight points
// at a time (point.cl).
//
// Still slow because: on each iteration the device idles while the host reads a flag and launches again. See step 4.
#include "lane_sums.cl"

// For a whole work-group. Returns whether this work-item changed any label.
bool assign_and_sum(Shape shape, global const float* points, global const float* centroids, global uint* labels,
                    const LaneSums* lanes) {
  begin_sums(lanes);
  bool has_changed = false;
  for (uint first = get_group_id(0) * ITEMS * OWN + item(); first < shape.n; first += get_global_size(0) * OWN) {
    Point own_ones[OWN];
    uint old_labels[OWN];
#pragma unroll
    for (uint p = 0; p < OWN; ++p) {
      const uint i = min(first + p * ITEMS, shape.n - 1);  // a spare place repeats the last point
      own_ones[p] = load_point(shape, points, i);
      old_labels[p] = first + p * ITEMS < shape.n ? labels[i] : 0;
    }
    uint new_labels[OWN];
    find_nearest(shape, own_ones, OWN, centroids, new_labels);
#pragma unroll
    for (uint p = 0; p < OWN; ++p) {
      if (first + p * ITEMS >= shape.n) continue;
      add_point(lanes, new_labels[p], own_ones[p], 1);
      if (new_labels[p] == old_labels[p]) continue;  // most labels stay, and a store costs as much as a load
      labels[first + p * ITEMS] = new_labels[p];
      has_changed = true;
    }
  }
  finish_sums(lanes);
  return has_changed;
}

kernel WHOLE_GROUP void cluster_and_flag(Shape shape, global const float* points, global const float* centroids,
                                         global uint* labels, global const float* restrict scales, global uint* sums,
                                         global uint* counts, uint copies, local uint* words, global uint* changed) {
  local uint flag;
  const LaneSums lanes = {shape, scales, sums, counts, copies, words};
  const bool has_changed = any_in_group(assign_and_sum(shape, points, centroids, labels, &lanes), &flag);
  if (has_changed && item() == 0) atomic_or(changed, 1);
}
