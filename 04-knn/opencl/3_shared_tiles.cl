// Step 3: the points come through local memory, a tile at a time, and the query stays in registers.
//
// Still slow because: every score has loads, a test and a branch of its own, and waits for each. See step 4.
#include "tiles.cl"

kernel void search_all(TASK_PARAMETERS, uint chunk_groups) {
  local Point tile[TILE_POINTS];
  const Task task = TASK;
  const uint chunk = get_group_id(0) / chunk_groups;
  const uint end_query = (chunk + 1) * chunk_queries(search);
  const uint query =
      chunk * chunk_queries(search) + (get_group_id(0) - chunk * chunk_groups) * get_local_size(0) + get_local_id(0);

  // A work-item with no query may not leave: it has tiles to load, and barriers to reach.
  const Point own = load_query(&task, query, query < end_query);
  Collector collector = {{0}};
  if (query < end_query) start_collecting(&collector, &task, query);

  const uint end = (chunk + 1) * chunk_points(search);
  for (uint first = chunk * chunk_points(search); first < end; first += TILE_POINTS) {
    load_tile(tile, &task, first, end);
    barrier(CLK_LOCAL_MEM_FENCE);  // the tile is whole before anyone reads it
    for (uint p = 0; p < TILE_POINTS; ++p) collect(&collector, first + p, score_points(&own, &tile[p]));
    barrier(CLK_LOCAL_MEM_FENCE);  // everyone has read it before the next one replaces it
  }
  if (query < end_query) finish_collecting(&collector, &task, query);
}
