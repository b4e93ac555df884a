// Expert step `fused`: step 6, tuned, and for any shape. The pass is in fused_pass.cl.
//
// A work-item takes eight points at a time (point.cl). Each lane of a warp has its own copy of the sums (lane_sums.cl).
//
// Still slow because: on each iteration the device idles while the host reads a flag and launches again. See graph.cl.
#include "fused_pass.cl"

kernel WHOLE_GROUP void cluster(Shape shape, global const float* points, global const float* centroids,
                                global uint* labels, global const float* restrict scales, global uint* sums,
                                global uint* counts, uint copies, local uint* words, global uint* changed) {
  local uint flag;
  const LaneSums lanes = {shape, scales, sums, counts, copies, words};
  begin_sums(&lanes);
  const bool has_changed = assign_and_sum(shape, points, centroids, labels, &lanes);
  finish_sums(&lanes);
  if (any_in_group(has_changed, &flag) && item() == 0) atomic_or(changed, 1);
}
