// What it takes to make the answer final again, after work-groups have run ahead. See cuda/expert/roll_back.cuh.
#include "phases.cl"

// For the log, unless `repeats` is null. It holds a count of vertices, and then one of their edges.
void count_repeat(global ulong* repeats, const Arrays* graph, uint v) {
  if (!repeats) return;
  atom_inc(&repeats[0]);
  atom_add(&repeats[1], (ulong)degree(graph, v));
}

// Forgets the vertices of that word of the bitmap which are deeper than `depth`. Returns the bits of those that have
// it.
uint roll_back_word(const Arrays* graph, uint word, uint depth, global uint* bitmap, global ulong* repeats) {
  uint reached = UINT_MAX;
  uint in_frontier = 0;
  for (uint v = word * WORD_BITS; v < min(graph->n, (word + 1) * WORD_BITS); ++v) {
    const uint its_depth = graph->depths[v];
    if (its_depth == depth) in_frontier |= bit_of(v);
    if (its_depth > depth) reached ^= bit_of(v);
    if (its_depth <= depth || its_depth == UNREACHED) continue;
    visit(graph, v, UNREACHED, UNREACHED);
    count_repeat(repeats, graph, v);
  }
  bitmap[word] = reached;
  return in_frontier;
}

// For a whole grid: forgets every vertex that is deeper than `depth`, queues those of that depth, and makes the bitmap
// anew.
void roll_back(const Search* search, const SearchState* state, global Tally* found, global ulong* repeats,
               local Scan* scan) {
  const uint words = words_for(search->graph.n);
  const uint stride = get_global_size(0);
  for (uint first = get_group_id(0) * GROUP_SIZE; first < words; first += stride) {
    const uint word = first + get_local_id(0);
    global uint* reached = bitmap(search, state->bitmap);
    const uint ours = word < words ? roll_back_word(&search->graph, word, state->level - 1, reached, repeats) : 0;
    queue_bits(search, state, word, ours, found, scan);
  }
}

// After the last step. A vertex looks through its edges only if its parent is not one level up.
kernel void mend_parents(SEARCH) {
  for (uint v = get_global_id(0); v < n; v += get_global_size(0)) {
    const uint depth = depths[v];
    if (depth == 0 || depth == UNREACHED || depths[parents[v]] == depth - 1) continue;
    ulong edge = in_offsets[v];
    while (depths[in_sources[edge]] != depth - 1) ++edge;
    parents[v] = in_sources[edge];
  }
}
