// A work-group searches on from a few vertices by itself. cuda/expert/block_search.cuh explains it.
#include "course.cl"
#include "roll_back.cl"
#include "rows.cl"

#define EDGE_ROOM (GROUP_SIZE * EDGES_PER_ITEM)
#define PIECE_ROOM (EDGE_ROOM / ROW_PLACES)

// The edges that leave a group's frontier. A packed row is one piece, and any other is cut into as many as it takes.
typedef struct {
  union {
    Row pieces[PIECE_ROOM];
    uint edges[EDGE_ROOM];
  } ends;
  ulong first_edges[PIECE_ROOM];  // for the ends that are IN_TARGETS
  uint starts[PIECE_ROOM];
} Pieces;

// In local memory. A level reads one list and fills the other. It clears the third size, and so needs one barrier.
typedef struct {
  Pieces lists[2];
  uint sizes[3];
  uint last_seed_depth;
} Agenda;

// One work-item's view of its group's search.
typedef struct {
  Arrays graph;
  global const Row* table;  // null until the rows have been packed
  global uint* bitmap;      // null unless the depths are final
  global ulong* repeats;    // null unless the log is on
  local Agenda* agenda;
  uint depth;     // of the newest list
  uint turn;      // which of the sizes is that list's
  uint followed;  // the edges of the level before
} BlockSearch;

Row fetch_row(const BlockSearch* search, uint v) {
  return search->table ? search->table[v] : row_from_offsets(&search->graph, v);
}

// If the row does not fit, the size says so, and the group stops.
void list(const BlockSearch* search, uint v, Row row) {
  local Pieces* pieces = &search->agenda->lists[search->depth % 2];
  const uint count = is_packed(row) ? 1 : min((length_of(row) + ROW_PLACES - 1) / ROW_PLACES, PIECE_ROOM + 1u);
  uint place = atomic_add(&search->agenda->sizes[search->turn], count);
  if (place + count > PIECE_ROOM) return;
  if (is_packed(row)) {
    pieces->ends.pieces[place] = row;
    pieces->starts[place] = v;
    return;
  }
#pragma unroll 1
  for (uint done = 0; done < length_of(row); done += ROW_PLACES, ++place) {
    pieces->ends.pieces[place] = select((Row)(NOBODY), (Row)(IN_TARGETS), (uint4)(0, 1, 2, 3) + done < length_of(row));
    pieces->first_edges[place] = first_edge(row) + done;
    pieces->starts[place] = v;
  }
}

// Offers the search's depth to the end of that edge of the old list, and lists its row if it takes it. It then stays on
// the old list, and else is struck out, in case the new list overflows.
void follow_edge(const BlockSearch* search, uint edge) {
  const Arrays* graph = &search->graph;
  local Pieces* pieces = &search->agenda->lists[(search->depth - 1) % 2];
  uint v = pieces->ends.edges[edge];
  if (v == IN_TARGETS) v = graph->targets[pieces->first_edges[edge / ROW_PLACES] + edge % ROW_PLACES];
  if (v == NOBODY) return;
  const Row row = fetch_row(search, v);  // in case it is needed, so that it travels at the same time as the atomic
  const uint before = atomic_min(&graph->depths[v], search->depth);
  pieces->ends.edges[edge] = before > search->depth ? v : NOBODY;
  if (before <= search->depth) return;
  list(search, v, row);
  if (graph->parents) store_relaxed(&graph->parents[v], pieces->starts[edge / ROW_PLACES]);
  if (search->bitmap) atomic_or(&search->bitmap[v / WORD_BITS], bit_of(v));
  if (before != UNREACHED) count_repeat(search->repeats, graph, v);
}

// Returns the seed's depth, or 0 if there is none. One that is below the search's never joins in.
uint plant(const BlockSearch* search, uint seed) {
  local Agenda* agenda = search->agenda;
  if (get_local_id(0) == 0) agenda->sizes[0] = agenda->sizes[1] = agenda->last_seed_depth = 0;
  barrier(CLK_LOCAL_MEM_FENCE);  // nobody lists an edge before the sizes are zero
  uint depth = 0;
  if (seed != NOBODY) {
    const Row row = fetch_row(search, seed);
    depth = load_relaxed(&search->graph.depths[seed]);
    if (depth == search->depth) list(search, seed, row);
    if (depth > search->depth) atomic_max(&agenda->last_seed_depth, depth);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the first list is complete
  return depth;
}

// Returns whether any work is left.
bool go_on(BlockSearch* search, uint seed, uint seed_depth, const Course* course, const Rules* rules) {
  local Agenda* agenda = search->agenda;
  const uint last_seed_depth = agenda->last_seed_depth;
  const uint early_limit = course->step == STEP_ONE_BLOCK ? rules->block_width : EDGE_ROOM;
  const uint late_limit = course->step == STEP_ONE_BLOCK ? rules->tiny_width : EDGE_ROOM;
  uint edges = agenda->sizes[0] * ROW_PLACES;
  while ((edges > 0 || search->depth < last_seed_depth) && search->depth != course->horizon &&
         edges <= (search->depth < patient_until(course) ? early_limit : late_limit)) {
    ++search->depth;
    search->turn = search->turn == 2 ? 0 : search->turn + 1;
#pragma unroll 1
    for (uint edge = get_local_id(0); edge < edges; edge += GROUP_SIZE) follow_edge(search, edge);
    if (get_local_id(0) == GROUP_SIZE - 1) agenda->sizes[search->turn == 2 ? 0 : search->turn + 1] = 0;
    if (seed_depth == search->depth) list(search, seed, fetch_row(search, seed));
    search->followed = edges;
    barrier(CLK_LOCAL_MEM_FENCE);  // the next list is complete, and nobody still reads this one
    edges = agenda->sizes[search->turn] * ROW_PLACES;
  }
  return edges > 0 || search->depth < last_seed_depth;
}

// Each work-item may bring a seed, which joins in when the group has come to its depth. What is left when the group
// stops goes into `next`.
void search_from(BlockSearch* search, uint seed, const Course* course, const Rules* rules, const Frontier* next,
                 global Findings* found, local Scan* scan) {
  const uint seed_depth = plant(search, seed);
  const bool has_stopped = go_on(search, seed, seed_depth, course, rules);
  if (has_stopped && get_local_id(0) == 0) atomic_min(&found->least_depth, search->depth);
  uint left[TRIES];  // the host makes sure that this is EDGES_PER_ITEM + 1
  for (uint i = 0; i < EDGES_PER_ITEM; ++i) {
    const uint edge = i * GROUP_SIZE + get_local_id(0);
    const bool is_left = has_stopped && edge < search->followed;
    left[i] = is_left ? search->agenda->lists[(search->depth - 1) % 2].ends.edges[edge] : NOBODY;
  }
  left[EDGES_PER_ITEM] = has_stopped && seed_depth >= search->depth ? seed : NOBODY;
  // Several groups may put back one hub, and its true degree could then overflow the tally.
  append(&search->graph, left, is_tentative(course) ? EDGE_ROOM : UINT_MAX, next, &found->tally, scan);
}
