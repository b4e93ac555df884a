// A k-d tree lets each query skip nearly all the points. Read tree_build.cl and tree_walk.cl.
//
// A work-item takes a query. The queries go in the tree's order, so neighbouring work-items take nearly the same paths.
// A list is in registers, or else a heap: in local memory while that has room, and then in the query's rows of the
// answer.
//
// Still slow because: work-items wait for each other at every leaf, and no two of them share a long list.
#include "global_index.cl"
#include "search.cl"
#include "tree_walk.cl"

// The tree counts every point, so those that the query leaves out are taken off afterwards.
uint count_within(const Task* task, const Tree* tree, const float* own, uint query) {
  const float threshold = score_of(task->radii[query]);
  const float limit = threshold > 0 ? nextafter(threshold, 0) : -1;  // the radius itself is outside
  uint count = count_up_to(tree, own, limit);
  const Candidates candidates = candidates_of(task->search, query);
  for (uint row = candidates.first_excluded; row < candidates.end && !allow(candidates, row); ++row) {
    count -= score_point(own, point_row(task, row), 1) <= limit;
  }
  return count;
}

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
#if COUNTS_ONLY
  counts[query] = count_within(&task, &tree, own, query);
#else
  List list;
#ifdef LOCAL_HEAPS
  local uint heap_points[HEAP_PLACES * LOCAL_HEAPS];
  local float heap_scores[HEAP_PLACES * LOCAL_HEAPS];
  list_start(&list, heap_points + get_local_id(0), heap_scores + get_local_id(0), search.k);
#else
  list_start(&list, neighbours + (ulong)query * search.k, distances + (ulong)query * search.k, search.k);
#endif
  Path start = PATH_TO_ROOT;
  if (search.separate_queries == 0) start = PATH_TO_SLOT(shape, slot - (ulong)chunk * slots_of(shape));
  const Candidates candidates = candidates_of(search, query);
  find_nearest(&tree, own, start, (uint2)(candidates.first_excluded, candidates.excluded), &list);
  write_list(&list, &task, query);
#endif
}
