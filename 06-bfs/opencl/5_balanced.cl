// Step 5: a work-item for every edge of the frontier. It brings frontier.cl.
//
// Still slow because: it looks at every edge, and nearly all lead to a vertex that is reached already. See step 6.
#include "frontier.cl"

kernel void start(ARRAYS, uint source, global uint* vertices, global ulong* edges_before, global Tally* found) {
  const Arrays graph = THE_ARRAYS;
  const Frontier frontier = {vertices, edges_before};
  reset_answer(&graph, source);
  if (get_global_id(0) == 0) *found = put(&frontier, 0, source, degree(&graph, source));
}

kernel void expand(ARRAYS, global uint* vertices, global ulong* edges_before, Tally size, uint level,
                   global Tally* found) {
  local Scan scan;
  const Arrays graph = THE_ARRAYS;
  Frontier frontier = {vertices, edges_before};
  Frontier next = frontier;
  choose_queue(&frontier, n, (level - 1) % 2);
  choose_queue(&next, n, level % 2);
  // The items of a group go round equally often, as append() needs them all.
  const ulong stride = get_global_size(0);
  for (ulong first = get_group_id(0) * GROUP_SIZE; first < edges_in(size); first += TRIES * stride) {
    uint claimed[TRIES];
    for (uint i = 0; i < TRIES; ++i) {
      const ulong number = first + get_local_id(0) + i * stride;
      claimed[i] = NOBODY;
      if (number >= edges_in(size)) continue;
      const uint2 edge = edge_of(&frontier, &graph, vertices_in(size), number);
      if (claim(&graph, edge.y, edge.x, level)) claimed[i] = edge.y;
    }
    append(&graph, claimed, &next, found, &scan);
  }
}
