// Step 2: a work-item for every vertex of the frontier, which is the queue from `begin` up to `end`.
//
// The work-item that claims a neighbour appends it to the queue, so each vertex is queued once.
//
// Still slow because: each new vertex costs two atomics, one to claim it and one to place it. See steps 3 and 4.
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
