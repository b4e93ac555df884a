// The pass over the points of `fused`, which `graph` uses too.
#include "lane_sums.cl"

// For a whole work-group. Returns whether this work-item changed any label.
bool assign_and_sum(Shape shape, global const float* points, global const float* centroids, global uint* labels,
                    const LaneSums* lanes) {
  bool has_changed = false;
  for (uint first = get_group_id(0) * ITEMS * OWN + item(); first < shape.n; first += get_global_size(0) * OWN) {
    const uint left = shape.n - first;
    global const float* own_rows = points + (ulong)first * dims_of(shape);
    global uint* own_labels = labels + first;
    Point own_ones[OWN];
    uint old_labels[OWN];
#pragma unroll
    for (uint p = 0; p < OWN; ++p) {
      own_ones[p] = p * ITEMS < left ? load_point(shape, own_rows, p * ITEMS) : (Point)0;
      old_labels[p] = p * ITEMS < left ? own_labels[p * ITEMS] : 0;
    }
    uint new_labels[OWN];
    find_nearest(shape, own_ones, centroids, new_labels);
#pragma unroll
    for (uint p = 0; p < OWN; ++p) {
      if (p * ITEMS >= left) continue;
      add_point(lanes, new_labels[p], own_ones[p]);
      if (new_labels[p] == old_labels[p]) continue;  // most labels stay, and a store costs as much as a load
      own_labels[p * ITEMS] = new_labels[p];
      has_changed = true;
    }
  }
  return has_changed;
}
