// Step 2: a work-item for each query, with its best k in registers. The list is in lists.cl.
//
// Still slow because: each subtraction waits for two loads from global memory. See step 3.
#include "collectors.cl"
#include "global_index.cl"

kernel void search_all(TASK_PARAMETERS) {
  const Task task = TASK;
  const uint query = global_index();
  if (query >= query_count(search)) return;
  const Candidates candidates = candidates_of(search, query);
  Collector collector;
  start_collecting(&collector, &task, query);
  for (uint point = candidates.first; point < candidates.end; ++point) {
    collect(&collector, point, score_between(query_row(&task, query), point_row(&task, point), search.dims));
  }
  finish_collecting(&collector, &task, query);
}
