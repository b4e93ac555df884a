// The phases of expert/search_state.hpp. Each is for a whole grid, and adds what it finds to a tally.
#include "bottom_up_tiles.cl"

enum Phase { TOP_DOWN, BOTTOM_UP, GATHER, DONE };

// As in expert/search_state.hpp.
typedef struct {
  Tally size;
  uint level;
  uchar phase;
  uchar queue;
  uchar bitmap;
} SearchState;

typedef struct {
  Arrays graph;
  InEdges in;
  Frontier queues;  // these two hold a pair each
  global uint* bitmaps;
} Search;

#define SEARCH                                                                                                      \
  ARRAYS, uint is_undirected, global const ulong *in_offsets, global const uint *in_sources, global uint *vertices, \
      global ulong *edges_before, global uint *bitmaps
#define THE_SEARCH {THE_ARRAYS, {is_undirected, in_offsets, in_sources}, {vertices, edges_before}, bitmaps}

global uint* bitmap(const Search* search, uint which) { return search->bitmaps + which * words_for(search->graph.n); }

void start_search(const Search* search, uint source, global Tally* found) {
  Frontier next = search->queues;
  choose_queue(&next, search->graph.n, 1);
  reset_answer(&search->graph, source);
  reset_bitmap(bitmap(search, 0), search->graph.n, source);
  if (get_global_id(0) == 0) *found = put(&next, 0, source, degree(&search->graph, source));
}

void top_down(const Search* search, const SearchState* state, global Tally* found, local Scan* scan) {
  Frontier frontier = search->queues;
  choose_queue(&frontier, search->graph.n, state->queue);
  Frontier next = search->queues;
  choose_queue(&next, search->graph.n, state->queue ^ 1);
  const ulong edges = edges_in(state->size);
  const ulong stride = get_global_size(0);
  for (ulong first = get_group_id(0) * GROUP_SIZE; first < edges; first += TRIES * stride) {
    uint claimed[TRIES];
    for (uint i = 0; i < TRIES; ++i) {
      const ulong number = first + get_local_id(0) + i * stride;
      claimed[i] = NOBODY;
      if (number >= edges) continue;
      const uint2 edge = edge_of(&frontier, &search->graph, vertices_in(state->size), number);
      if (!claim_bit(bitmap(search, state->bitmap), edge.y)) continue;
      visit(&search->graph, edge.y, edge.x, state->level);
      claimed[i] = edge.y;
    }
    append(&search->graph, claimed, UINT_MAX, &next, found, scan);
  }
}

void bottom_up(const Search* search, const SearchState* state, global Tally* found, local Tile* tile) {
  search_tiles(&search->graph, &search->in, bitmap(search, state->bitmap), state->level,
               bitmap(search, state->bitmap ^ 1), found, tile);
}

uint highest(uint word, uint bits) { return word * WORD_BITS + WORD_BITS - 1 - clz(bits); }

// For a whole work-group: queues the vertices of each item's bits of a word. In an undirected graph, one with no edges
// was never reached, although its bit may be set.
void queue_bits(const Search* search, const SearchState* state, uint word, uint ours, global Tally* found,
                local Scan* scan) {
  Frontier next = search->queues;
  choose_queue(&next, search->graph.n, state->queue ^ 1);
  Tally share = 0;
  for (uint bits = ours; bits != 0; bits ^= bit_of(highest(word, bits))) {
    const uint edges = degree(&search->graph, highest(word, bits));
    if (edges == 0 && search->in.is_undirected) {
      ours ^= bit_of(highest(word, bits));
    } else {
      share += tally_of(1, edges);
    }
  }
  Tally before = take_places(found, share, scan);
  for (; ours != 0; ours ^= bit_of(highest(word, ours))) {
    before = put(&next, before, highest(word, ours), degree(&search->graph, highest(word, ours)));
  }
}

// The frontier is what the last bottom-up level added to the bitmap.
void gather(const Search* search, const SearchState* state, global Tally* found, local Scan* scan) {
  const uint words = words_for(search->graph.n);
  const uint stride = get_global_size(0);
  for (uint first = get_group_id(0) * GROUP_SIZE; first < words; first += stride) {
    const uint word = first + get_local_id(0);
    queue_bits(search, state, word, word < words ? bitmap(search, 0)[word] ^ bitmap(search, 1)[word] : 0, found, scan);
  }
}
