// A k-d tree lets each query skip nearly all the points. Read tree_build.cl and tree_walk.cl.
//
// A work-item takes a query. The queries go in the tree's order, so neighbouring work-items take nearly the same paths.
//
// Still slow because: work-items wait for the slowest among them at every leaf, and a list of over 32 is a heap in
// global memory.
#include "collectors.cl"
#include "global_index.cl"
#include "tree_walk.cl"

// The queries are taken in the order of `order`, which has `slots` slots, or in their own if `is_ordered` is 0.
kernel void search_tree(TREE_PARAMETERS, TASK_PARAMETERS, global const uint* order, ulong slots, uint is_ordered) {
  const Task task = TASK;
  const ulong slot = global_index();
  if (slot >= slots) return;
  const uint query = is_ordered ? order[slot] : slot;
  if (query == NO_ROW) return;
  const uint chunk = query / chunk_queries(search);
  const Tree tree = TREE_OF(chunk);
  float own[DIMS];
  load_own(own, query_row(&task, query));

  Collector collector;
  start_collecting(&collector, &task, query);
  const Candidates candidates = collector.candidates;
#if COUNTS_ONLY
  // The radius itself is outside. The tree counts every point, so those that the query leaves out are taken off.
  const float limit = collector.threshold > 0 ? nextafter(collector.threshold, 0) : -1;
  collector.count = count_up_to(&tree, own, limit);
  for (uint row = candidates.first_excluded; row < candidates.end && !allow(candidates, row); ++row) {
    collector.count -= score_point(own, point_row(&task, row), 1) <= limit;
  }
#else
  Path start = PATH_TO_ROOT;
  if (search.separate_queries == 0) start = PATH_TO_SLOT(shape, slot - (ulong)chunk * slots_of(shape));
  find_nearest(&tree, own, start, (uint2)(candidates.first_excluded, candidates.excluded), &collector.list);
#endif
  finish_collecting(&collector, &task, query);
}
