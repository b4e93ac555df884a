// The queue of steps 2 to 4: one array, in which each level's frontier follows the last one's.
#include "visit.cl"

kernel void start_queue(ARRAYS, uint source, global uint* queue, global uint* queue_size) {
  const Arrays graph = THE_ARRAYS;
  reset_answer(&graph, source);
  if (get_global_id(0) != 0) return;
  queue[0] = source;
  *queue_size = 1;
}
