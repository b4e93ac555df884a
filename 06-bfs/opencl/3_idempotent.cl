// Step 3: visit with no atomic, and put up with some work being done twice.
//
// Work-items that find a vertex at the same moment all write the same depth, and all queue it. Each also writes down
// its place, and only the copy whose write came last is expanded, or copies would breed copies.
//
// Still slow because: step 2's look had already made that atomic rare. Step 4 goes on from step 2.
#include "queue.cl"

kernel void expand(ARRAYS, global uint* queue, global uint* queue_size, uint begin, uint end, uint level,
                   global uint* chosen_places) {
  const uint place = begin + get_global_id(0);
  if (place >= end) return;
  const uint v = queue[place];
  if (place > 0 && chosen_places[v] != place) return;  // the source, at place 0, has no rival
  const ulong row_end = offsets[v + 1];
  for (ulong edge = offsets[v]; edge < row_end; ++edge) {
    const uint neighbour = targets[edge];
    if (peek(&depths[neighbour]) != UNREACHED) continue;
    poke(&depths[neighbour], level);
    if (parents) poke(&parents[neighbour], v);
    const uint its_place = atomic_inc(queue_size);
    queue[its_place] = neighbour;
    poke(&chosen_places[neighbour], its_place);
  }
}
