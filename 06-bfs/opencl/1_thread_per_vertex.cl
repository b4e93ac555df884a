// Step 1: a work-item for every vertex, on every level.
//
// A flag for each vertex says whether it is in the frontier. Those that are claim their unreached neighbours, and flag
// them for the next level. The flags are uchar, as OpenCL leaves the size of a bool open.
//
// Still slow because: nearly all work-items find that they have nothing to do, while one alone walks a hub's edges.
// See steps 2 and 5.
#include "arrays.cl"

kernel void start(ARRAYS, uint source, global uchar* frontier, global uchar* next) {
  const uint v = get_global_id(0);
  if (v >= n) return;
  depths[v] = v == source ? 0 : UNREACHED;
  if (parents) parents[v] = v == source ? source : UNREACHED;
  frontier[v] = v == source;
  next[v] = false;
}

kernel void expand(ARRAYS, uint level, global uchar* frontier, global uchar* next, global uint* found) {
  const uint v = get_global_id(0);
  if (v >= n || !frontier[v]) return;
  frontier[v] = false;  // this array is `next` on the level after
  for (ulong edge = offsets[v]; edge < offsets[v + 1]; ++edge) {
    const uint neighbour = targets[edge];
    if (atomic_cmpxchg(&depths[neighbour], UNREACHED, level) != UNREACHED) continue;
    if (parents) parents[neighbour] = v;
    next[neighbour] = true;
    atomic_or(found, 1);
  }
}
