// Step 1: store every distance, then select.
//
// One kernel has a work-item for each pair of a query and a point. The next has one for each query, which walks down
// its column.
//
// Still slow because: n * n floats go out to memory and come back, only to be used once. They also have to fit there.
#include "collectors.cl"
#include "global_index.cl"

kernel void score_pairs(TASK_PARAMETERS, global float* matrix) {
  const Task task = TASK;
  const ulong pair = global_index();
  const ulong row = pair / query_count(search);
  const uint query = pair - row * query_count(search);
  if (row >= chunk_points(search)) return;
  matrix[pair] =
      score_between(query_row(&task, query), point_row(&task, candidates_of(search, query).first + row), search.dims);
}

kernel void select_best(TASK_PARAMETERS, global const float* matrix) {
  const Task task = TASK;
  const uint query = global_index();
  if (query >= query_count(search)) return;
  const Candidates candidates = candidates_of(search, query);
  Collector collector;
  start_collecting(&collector, &task, query);
  for (uint point = candidates.first; point < candidates.end; ++point) {
    collect(&collector, point, matrix[(ulong)(point - candidates.first) * query_count(search) + query]);
  }
  finish_collecting(&collector, &task, query);
}
