// Step 5's frontier, with far fewer atomics on its counter.
//
// A work-item tries several edges before it appends, and its work-group appends with one atomic.
#include "tally.cl"
#include "visit.cl"

#define NOBODY UINT_MAX

typedef struct {
  global uint* vertices;
  global ulong* edges_before;
} Frontier;

// The two queues lie one after the other, in the same two arrays. This narrows those down to one of them.
void choose_queue(Frontier* pair, uint n, uint which) {
  pair->vertices += which * n;
  pair->edges_before += which * n;
}

// Puts v behind all that `before` counts, and returns the tally with v in it.
Tally put(const Frontier* frontier, Tally before, uint v, uint its_degree) {
  frontier->vertices[vertices_in(before)] = v;
  frontier->edges_before[vertices_in(before)] = edges_in(before);
  return before + tally_of(1, its_degree);
}

// The ends of the edge with that number, from x to y. It belongs to the last vertex that has no more edges than that
// before it.
uint2 edge_of(const Frontier* frontier, const Arrays* graph, uint size, ulong number) {
  uint place = 0;
  for (uint span = size; span > 1; span -= span / 2) {
    if (frontier->edges_before[place + span / 2] <= number) place += span / 2;
  }
  const uint v = frontier->vertices[place];
  return (uint2)(v, graph->targets[graph->offsets[v] + number - frontier->edges_before[place]]);
}

#define COLUMNS 16

typedef struct {
  Tally shares[GROUP_SIZE];
  Tally columns[COLUMNS];
} Scan;

// Replaces every `stride`th of `count` values by `sum` and those before it. Returns the sum with all of them in it.
Tally scan_in_place(local Tally* values, uint count, uint stride, Tally sum) {
  for (uint i = 0; i < count; i += stride) {
    const Tally value = values[i];
    values[i] = sum;
    sum += value;
  }
  return sum;
}

// For a whole work-group: adds each item's share to `*total` with one atomic. Returns all that stands before this
// item's. The shares are laid out as a table; a few items scan its columns, and one scans their sums.
Tally take_places(global Tally* total, Tally share, local Scan* scan) {
  const uint item = get_local_id(0);
  scan->shares[item] = share;
  barrier(CLK_LOCAL_MEM_FENCE);  // the table is full
  if (item < COLUMNS) scan->columns[item] = scan_in_place(scan->shares + item, GROUP_SIZE, COLUMNS, 0);
  barrier(CLK_LOCAL_MEM_FENCE);  // every column has its sum
  if (item == 0) {
    Tally ours = 0;
    for (uint column = 0; column < COLUMNS; ++column) ours += scan->columns[column];
    if (ours != 0) scan_in_place(scan->columns, COLUMNS, 1, atom_add(total, ours));
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // every column knows what stands before it
  return scan->columns[item % COLUMNS] + scan->shares[item];
}

// For a whole work-group: appends each item's TRIES vertices, apart from those that are NOBODY.
void append(const Arrays* graph, const uint* found, uint most_degree, const Frontier* next, global Tally* next_tally,
            local Scan* scan) {
  uint degrees[TRIES];
  Tally share = 0;
  for (uint i = 0; i < TRIES; ++i) degrees[i] = found[i] == NOBODY ? 0 : min(degree(graph, found[i]), most_degree);
  for (uint i = 0; i < TRIES; ++i) share += found[i] == NOBODY ? 0 : tally_of(1, degrees[i]);
  Tally before = take_places(next_tally, share, scan);
  for (uint i = 0; i < TRIES; ++i) {
    if (found[i] != NOBODY) before = put(next, before, found[i], degrees[i]);
  }
}
