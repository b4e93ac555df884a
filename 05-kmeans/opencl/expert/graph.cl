// Expert step `graph`: the whole pipeline as a graph of events, with the convergence test on the device.
//
// The work is fused.cl's. What is new is in progress.cl, and on the host in graph.cpp.
//
// Still slow because: every point is assigned and summed afresh, though soon hardly any moves. See movers.cl.
#include "fused_pass.cl"
#include "progress.cl"

kernel WHOLE_GROUP void cluster(Shape shape, global const float* points, global const float* centroids,
                                global uint* labels, global const float* restrict scales, global uint* sums,
                                global uint* counts, uint copies, local uint* words, global Progress* progress) {
  local uint flag;
  if (progress->iterations > 0) return;
  const LaneSums lanes = {shape, scales, sums, counts, copies, words};
  begin_sums(&lanes);
  const bool has_changed = assign_and_sum(shape, points, centroids, labels, &lanes);
  finish_sums(&lanes);
  report_assignment(progress, has_changed, &flag);
}
