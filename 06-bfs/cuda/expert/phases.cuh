// The phases of expert/search_state.hpp. Each is for a whole grid, and adds what it finds to a tally.
#pragma once

#include "bottom_up_warps.cuh"
#include "expert/search_state.hpp"
#include "top_down_warps.cuh"

namespace bfs::cuda {

class Search {
 public:
  Search(const Job& job, Workspace& gpu, InEdges in_edges)
      : thresholds(job.problem->thresholds()),
        graph(job.arrays()),
        in(in_edges),
        queue_a_(gpu, job.n),
        queue_b_(gpu, job.n),
        bitmaps_(gpu.scratch<std::uint32_t>(2 * std::size_t{words_for(job.n)})) {
    require_tally_fits(job.problem->graph);
    gpu.avoid_most_work();
    job.log->switches_direction = true;
  }

  __device__ void start(Vertex source, Tally* found) const {
    reset_answer(graph, source);
    reset_bitmap(bitmap(0), graph.n, source);
    if (thread_index() == 0) *found = queue(1).put(0, source, degree(graph, source));
  }

  __device__ void top_down(const SearchState& state, Tally* found) const {
    expand_frontier(graph, queue(state.queue), state.size, bitmap(state.bitmap), state.level, queue(state.queue ^ 1),
                    found);
  }

  __device__ void bottom_up(const SearchState& state, Tally* found, WarpTile* tiles) const {
    search_warp_tiles(graph, in, bitmap(state.bitmap), state.level, bitmap(state.bitmap ^ 1), found, tiles);
  }

  // The frontier is what the last bottom-up level added to the bitmap, less the vertices with no edges.
  __device__ void gather(const SearchState& state, Tally* found) const {
    const Frontier next = queue(state.queue ^ 1);
    for (Vertex first = 0; first < words_for(graph.n); first += thread_count()) {
      const Vertex word = first + warp_index() * warp_size + lane_index();
      const auto lowest = [word](std::uint32_t bits) { return word * word_bits + __ffs(static_cast<int>(bits)) - 1; };
      std::uint32_t ours = word < words_for(graph.n) ? bitmap(0)[word] ^ bitmap(1)[word] : 0;
      Tally share = 0;
      for (std::uint32_t bits = ours; bits != 0; bits &= bits - 1) {
        const std::uint32_t edges = degree(graph, lowest(bits));
        if (edges == 0 && in.is_undirected) {
          ours &= ~bit_of(lowest(bits));
        } else {
          share += tally_of(1, edges);
        }
      }
      Tally before = take_places(found, share);
      for (; ours != 0; ours &= ours - 1) before = next.put(before, lowest(ours), degree(graph, lowest(ours)));
    }
  }

  __device__ Frontier queue(unsigned which) const { return which == 0 ? queue_a_ : queue_b_; }
  __device__ std::uint32_t* bitmap(unsigned which) const { return bitmaps_ + std::size_t{which} * words_for(graph.n); }

  Thresholds thresholds;
  Arrays graph;
  InEdges in;

 private:
  Frontier queue_a_;
  Frontier queue_b_;
  std::uint32_t* bitmaps_;
};

}  // namespace bfs::cuda
