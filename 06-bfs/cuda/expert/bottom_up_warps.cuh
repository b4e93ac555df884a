// One level from the bottom up.
//
// It reads one bitmap and writes another. A vertex that it finds reached can only be in the frontier, since an older
// one would have reached us already, so the frontier needs no bitmap of its own.
//
// With step 6's thread for each vertex, most lanes idle: their vertex is reached, or finds a parent at once, while one
// walks a long row in vain. So a warp takes a tile of vertices, and lists those that are still looking. In each round
// all on the list try their next few edges, and those that fail are listed again. As the list shrinks, each of them
// gets a team of lanes, up to the whole warp.
#pragma once

#include "bitmap.cuh"
#include "cuda/in_edges.hpp"
#include "frontier.cuh"

namespace bfs::cuda {

inline constexpr unsigned most_tile_words = 16;

// In shared memory, one for each warp. Vertices are counted from the tile's first.
struct WarpTile {
  std::uint16_t list[most_tile_words * word_bits];
  std::uint32_t reached[most_tile_words];
};

// One lane's view of its warp's search through a tile.
struct TileSearch {
  // Lane i brings word i of the tile's bitmap, and gets it back. In an undirected graph, a vertex with no edge counts
  // as reached from now on, which spares the later levels from looking at it.
  __device__ std::uint32_t list_unreached(std::uint32_t word) {
    constexpr unsigned together = 4;  // words whose offsets travel at the same time
    for (unsigned open_words = __ballot_sync(all_lanes, word != UINT32_MAX); open_words != 0;) {
      unsigned places[together];  // of the words in the tile, or past its end
      std::uint32_t begins[together] = {};
      std::uint32_t ends[together] = {};
      for (unsigned i = 0; i < together; ++i) {
        places[i] = open_words == 0 ? most_tile_words : __ffs(static_cast<int>(open_words)) - 1;
        open_words &= open_words - 1;
        if ((from_lane(places[i], word) & bit_of(lane_index())) != 0) continue;
        const std::uint64_t* row = in.offsets + (first + places[i] * word_bits + lane_index());
        begins[i] = static_cast<std::uint32_t>(row[0]);
        ends[i] = static_cast<std::uint32_t>(row[1]);
      }
      for (unsigned i = 0; i < together; ++i) {
        const std::uint32_t listed = list_if(begins[i] != ends[i], places[i] * word_bits + lane_index());
        if (in.is_undirected && lane_index() == places[i]) word = ~listed;
      }
    }
    return word;
  }

  // Returns the lanes that have listed their vertex.
  __device__ unsigned list_if(bool is_wanted, unsigned v) {
    const unsigned lanes = __ballot_sync(all_lanes, is_wanted);
    if (is_wanted) tile.list[size + __popc(lanes & (bit_of(lane_index()) - 1))] = static_cast<std::uint16_t>(v);
    size += __popc(lanes);
    return lanes;
  }

  // Its turn in a round: a vertex from the list, and those of its next edges that are this lane's.
  template <unsigned probes>
  struct Turn {
    unsigned v;
    std::uint32_t left;  // the edges that it has not tried
    Vertex sources[probes];
    std::uint32_t words[probes];
  };

  template <unsigned probes>
  __device__ void read_sources(Turn<probes>& turn, unsigned place, unsigned old_size, unsigned team) const {
    turn.v = place < old_size ? tile.list[place] : 0;
    const std::uint64_t begin = in.offsets[first + turn.v] + tried;
    turn.left = place < old_size ? static_cast<std::uint32_t>(in.offsets[first + turn.v + 1] - begin) : 0;
    for (unsigned i = 0; i < probes; ++i) {
      const unsigned edge = i * team + (lane_index() & (team - 1));
      turn.sources[i] = edge < turn.left ? in.sources[begin + edge] : nobody;
    }
  }

  template <unsigned probes>
  __device__ void settle(const Turn<probes>& turn, unsigned team) {
    Vertex parent = nobody;
    for (unsigned i = 0; i < probes; ++i) {
      if ((turn.words[i] & bit_of(turn.sources[i])) != 0) parent = turn.sources[i];
    }
    const unsigned member = lane_index() & (team - 1);
    const unsigned our_team = all_lanes >> (warp_size - team) << (lane_index() - member);
    const unsigned finders = __ballot_sync(all_lanes, parent != nobody) & our_team;
    if (finders >> lane_index() == 1) {  // the last of them
      visit(graph, first + turn.v, parent, level);
      atomicOr(&tile.reached[turn.v / word_bits], bit_of(turn.v));
    }
    list_if(finders == 0 && member == 0 && turn.left > team * probes, turn.v);
  }

  // A round, in which a lane has `count` vertices at a time, so that their loads travel together. The new list takes
  // the place of the old one, and never overtakes the reading.
  template <unsigned count, unsigned probes>
  __device__ void try_next_edges(int team_bits) {
    __syncwarp();  // the list is complete
    const unsigned old_size = size;
    const unsigned team = 1U << team_bits;
    size = 0;
    for (unsigned done = 0; done < old_size; done += count * warp_size) {
      Turn<probes> turns[count];
      for (unsigned i = 0; i < count; ++i) {
        read_sources(turns[i], done + i * warp_size + (lane_index() >> team_bits), old_size, team);
      }
      for (Turn<probes>& turn : turns) {
        for (unsigned i = 0; i < probes; ++i) {
          turn.words[i] = turn.sources[i] == nobody ? 0 : reached[turn.sources[i] / word_bits];
        }
      }
      __syncwarp();  // these places have been read
#pragma unroll
      for (const Turn<probes>& turn : turns) settle(turn, team);
    }
    tried += team * probes;
  }

  // Most vertices find a parent in their first few edges. One that has failed so far will probably go on failing.
  __device__ void find_parents() {
    while (size > warp_size) try_next_edges<2, 4>(0);
    // A team is the largest power of two for which size * team <= warp_size.
    const auto team_bits = [this] { return __clz(static_cast<int>(size - 1)) - __clz(warp_size - 1); };
    constexpr unsigned long_row = 256;
    while (size > 0 && tried < long_row) try_next_edges<1, 4>(team_bits());
    while (size > 0) try_next_edges<1, 12>(team_bits());
  }

  const Arrays& graph;
  const InEdges& in;
  const std::uint32_t* reached;
  std::uint32_t level;
  Vertex first;
  WarpTile& tile;
  unsigned size = 0;        // of the list
  std::uint32_t tried = 0;  // the edges that each vertex on the list has behind it
};

// For a whole grid. `tiles` has one for each warp of the block.
inline __device__ void search_warp_tiles(const Arrays& graph, const InEdges& in, const std::uint32_t* reached,
                                         std::uint32_t level, std::uint32_t* reached_next, Tally* found,
                                         WarpTile* tiles) {
  __shared__ unsigned found_by_block;
  if (threadIdx.x == 0) found_by_block = 0;
  __syncthreads();  // nobody counts before that
  // The tiles are as large as they can be while every warp gets the same number of them.
  const Vertex words = words_for(graph.n);
  const unsigned tiles_per_warp = (words - 1) / (warp_count() * most_tile_words) + 1;
  const unsigned tile_words = (words - 1) / (warp_count() * tiles_per_warp) + 1;
  WarpTile& tile = tiles[threadIdx.x / warp_size];
  for (Vertex first = warp_index() * tile_words; first < words; first += warp_count() * tile_words) {
    const bool has_word = lane_index() < tile_words && first + lane_index() < words;
    TileSearch search{graph, in, reached, level, first * word_bits, tile};
    const std::uint32_t before = search.list_unreached(has_word ? reached[first + lane_index()] : UINT32_MAX);
    if (has_word) tile.reached[lane_index()] = before;
    search.find_parents();
    __syncwarp();  // every find has its bit
    if (!has_word) continue;
    const std::uint32_t after = tile.reached[lane_index()];
    reached_next[first + lane_index()] = after;
    if (after != before) atomicAdd(&found_by_block, static_cast<unsigned>(__popc(after ^ before)));
  }
  __syncthreads();  // every warp has counted
  if (threadIdx.x == 0 && found_by_block > 0) atomicAdd(found, tally_of(found_by_block, 0));
}

}  // namespace bfs::cuda
