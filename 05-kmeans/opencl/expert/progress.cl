// The loop of progress.hpp, which explains these fields.
#include "totals.cl"

typedef struct {
  uint assignments;
  uint last_change;
  uint updates;
  uint iterations;
} Progress;

// For a work-group whose work-items agree on `any_has_changed`, as the last thing that a kernel which assigns does.
void report_change(global Progress* progress, bool any_has_changed) {
  if (global_index() == 0) progress->assignments = progress->updates + 1;
  if (item() == 0 && any_has_changed) atomic_max(&progress->last_change, progress->updates + 1);
}

// The same, where each knows only of its own points.
void report_assignment(global Progress* progress, bool has_changed, local uint* flag) {
  report_change(progress, any_in_group(has_changed, flag));
}

// For every work-item, as the first thing that a kernel which moves the centroids does. False once the run has ended.
bool begin_update(global Progress* progress, uint limit, uint is_exact) {
  const uint assignments = progress->assignments;
  const bool has_converged = assignments > 1 && progress->last_change < assignments;
  const bool is_over = assignments > limit || (has_converged && !is_exact);
  if (global_index() == 0 && is_over) progress->iterations = min(assignments, limit);
  if (global_index() == 0 && !is_over) progress->updates = assignments;
  return !is_over;
}

kernel void new_centroid(Shape shape, uint limit, uint is_exact, global const uint* sums, global const uint* counts,
                         global const float* scales, global float* centroids, global Progress* progress) {
  if (!begin_update(progress, limit, is_exact)) return;
  if (global_index() < (ulong)shape.k * shape.dims)
    move_centroid(shape, global_index(), sums, counts, scales, centroids);
}
