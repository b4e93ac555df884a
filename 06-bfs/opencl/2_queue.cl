// Step 2: a work-item for every vertex of the frontier, which is the queue from `begin` up to `end`.
//
// The work-item that claims a neighbour appends it to the queue, so each vertex is queued once.
//
// Still slow because: one work-item alone walks a hub's edges, and on the way waits for two atomics for each new
// vertex. Steps 3 and 4 try what can be saved on the atomics. Step 5 shares out the edges.
#include "queue.cl"

kernel void expand(ARRAYS, global uint* queue, global uint* queue_size, uint begin, uint end, uint level) {
  const Arrays graph = THE_ARRAYS;
  const uint place = begin + get_global_id(0);
  if (place >= end) return;
  const uint v = queue[place];
  const ulong row_end = offsets[v + 1];
  for (ulong edge = offsets[v]; edge < row_end; ++edge) {
    const uint neighbour = targets[edge];
    if (!claim(&graph, neighbour, v, level)) continue;
    queue[atomic_inc(queue_size)] = neighbour;
  }
}
