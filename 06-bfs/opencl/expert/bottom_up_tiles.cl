// One level from the bottom up. cuda/expert/bottom_up_warps.cuh explains the tiles, their rounds and the teams. Here a
// whole work-group takes a tile, so a round ends at a barrier, and there are two lists.
#include "bitmap.cl"
#include "frontier.cl"

#define TILE_SIZE (GROUP_SIZE * VERTICES_PER_ITEM)
#define TILE_WORDS (TILE_SIZE / WORD_BITS)

// The edges that lead to each vertex. In an undirected graph they are those that leave it.
typedef struct {
  bool is_undirected;
  global const ulong* offsets;
  global const uint* sources;
} InEdges;

// In local memory. Vertices are counted from the tile's first.
typedef struct {
  ushort lists[2][TILE_SIZE];
  uint sizes[3];
  uint found;
  uint reached[TILE_WORDS];
} Tile;

// The same race as in load_relaxed(): whoever reads the old value only does some needless work.
uint load_relaxed_local(volatile local const uint* word) { return *word; }

// Each work-item looks at a few neighbouring vertices. One with no edge at all counts as reached from now on, which
// spares the later levels from looking at it.
void list_unreached(const InEdges* in, uint first, local Tile* tile) {
  const uint ours = get_local_id(0) * VERTICES_PER_ITEM;
  local uint* word = &tile->reached[ours / WORD_BITS];
  const uint shift = ours % WORD_BITS;
  const uint open = (~load_relaxed_local(word) >> shift) & ((1u << VERTICES_PER_ITEM) - 1);  // bit i is our vertex i
  uint with_edges = 0;
  for (uint i = 0; i < VERTICES_PER_ITEM; ++i) {
    const uint v = first + ours + i;
    if ((open & bit_of(i)) != 0 && in->offsets[v] != in->offsets[v + 1]) with_edges |= bit_of(i);
  }
  if (in->is_undirected && open != with_edges) atomic_or(word, (open ^ with_edges) << shift);
  if (with_edges == 0) return;
  uint place = atomic_add(&tile->sizes[0], popcount(with_edges));
  for (uint i = 0; i < VERTICES_PER_ITEM; ++i) {
    if ((with_edges & bit_of(i)) != 0) tile->lists[0][place++] = ours + i;
  }
}

// Tries a few of the `count` sources, `stride` apart, and returns one that is reached or else NOBODY. No load waits for
// the result of the one before.
uint probe(global const uint* sources, uint from, uint count, uint stride, global const uint* reached) {
  uint candidates[PROBES];
  for (uint i = 0; i < PROBES; ++i) candidates[i] = from + i * stride < count ? sources[from + i * stride] : NOBODY;
  uint words[PROBES];
  for (uint i = 0; i < PROBES; ++i) words[i] = candidates[i] == NOBODY ? 0 : reached[candidates[i] / WORD_BITS];
  uint parent = NOBODY;
  for (uint i = 0; i < PROBES; ++i) parent = (words[i] & bit_of(candidates[i])) != 0 ? candidates[i] : parent;
  return parent;
}

void find_parents(const Arrays* graph, const InEdges* in, global const uint* reached, uint level, uint first,
                  local Tile* tile) {
  uint tried = 0;                // the edges that each vertex on the list has behind it
  barrier(CLK_LOCAL_MEM_FENCE);  // the first list is complete
  for (uint round = 0; tile->sizes[round % 3] > 0; ++round) {
    const uint size = tile->sizes[round % 3];
    if (get_local_id(0) == 0) tile->sizes[(round + 2) % 3] = 0;
    // The largest power of two for which size * team <= GROUP_SIZE, or else 1.
    const uint team_bits = sub_sat(clz(size - 1), clz(GROUP_SIZE - 1u));
    const uint team = 1u << team_bits;
    const uint width = team * PROBES;

    for (uint slot = get_local_id(0); slot < size * team; slot += GROUP_SIZE) {
      const uint v = tile->lists[round % 2][slot >> team_bits];
      const uint member = slot & (team - 1);
      local uint* word = &tile->reached[v / WORD_BITS];
      if ((load_relaxed_local(word) & bit_of(v)) != 0) continue;  // another member found its parent
      const ulong begin = in->offsets[first + v] + tried;
      const uint left = in->offsets[first + v + 1] - begin;
      const uint parent = probe(in->sources + begin, member, left, team, reached);
      if (parent == NOBODY) {
        if (member == 0 && left > width) tile->lists[(round + 1) % 2][atomic_inc(&tile->sizes[(round + 1) % 3])] = v;
      } else if ((atomic_or(word, bit_of(v)) & bit_of(v)) == 0) {
        visit(graph, first + v, parent, level);
        atomic_inc(&tile->found);
      }
    }
    tried += width;
    barrier(CLK_LOCAL_MEM_FENCE);  // the next list is complete, and nobody still reads this one
  }
}

// For a whole grid.
void search_tiles(const Arrays* graph, const InEdges* in, global const uint* reached, uint level,
                  global uint* reached_next, global Tally* found, local Tile* tile) {
  const uint item = get_local_id(0);
  const uint stride = get_num_groups(0) * TILE_SIZE;
  if (item == 0) tile->found = 0;
  for (uint first = get_group_id(0) * TILE_SIZE; first < graph->n; first += stride) {
    const uint word = first / WORD_BITS + item;
    const bool has_word = item < TILE_WORDS && word < words_for(graph->n);
    if (item < TILE_WORDS) tile->reached[item] = has_word ? reached[word] : UINT_MAX;
    if (item < 3) tile->sizes[item] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);  // the tile is set up
    list_unreached(in, first, tile);
    find_parents(graph, in, reached, level, first, tile);
    if (has_word) reached_next[word] = tile->reached[item];
    barrier(CLK_LOCAL_MEM_FENCE);  // everybody has seen the empty list, so the sizes may be set again
  }
  if (item == 0 && tile->found > 0) atom_add(found, tally_of(tile->found, 0));
}
