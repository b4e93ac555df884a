// A block searches on from a few vertices by itself, level after level, with its frontier in shared memory.
//
// If it is the only one, that is an ordinary search. If others do the same, this is run_ahead.cu's round, and a depth
// is only the best so far. It differs from that in two ways. The frontier is a list of edges, in pieces of four, so
// that a thread has one edge whatever the degrees are. And all of a list has one depth, so that the block can stop
// after any level.
#pragma once

#include "bitmap.cuh"
#include "expert/course.hpp"
#include "roll_back.cuh"
#include "rows.cuh"

namespace bfs::cuda {

inline constexpr unsigned edge_room = search_threads * edges_per_thread;
inline constexpr unsigned piece_room = edge_room / row_places;

// The edges that leave a block's frontier. A packed row is one piece, and any other is cut into as many as it takes.
struct Pieces {
  __device__ Vertex& end(unsigned edge) { return ends[edge / row_places].words[edge % row_places]; }

  Row ends[piece_room];
  std::uint64_t first_edges[piece_room];  // for the ends that are `in_targets`
  Vertex starts[piece_room];
};

// Where a block has stopped.
struct Stop {
  std::uint32_t depth;  // of its frontier, or `never` if it has run out of work
  unsigned followed;    // the edges of the level before
};

// In shared memory. A level reads one list and fills the other. It clears the third size, and so needs one barrier.
struct Agenda {
  Pieces lists[2];
  unsigned sizes[3];
  std::uint32_t last_seed_depth;
};

// One thread's view of its block's search.
struct BlockSearch {
  // Each thread may bring a seed, which joins in when the block has come to its depth. What is left when
  // the block stops goes into `next`.
  __device__ void run(Vertex seed, const Course& course, const Rules& rules, Frontier next, Findings* found) {
    const std::uint32_t seed_depth = plant(seed, course.depth);
    const auto [depth, followed] = go_on(seed, seed_depth, course, rules);
    if (depth == never) return;
    if (threadIdx.x == 0) atomicMin(&found->least_depth, depth);
    Vertex left[edges_per_thread + 1];
    for (unsigned i = 0; i < edges_per_thread; ++i) {
      const unsigned edge = i * search_threads + threadIdx.x;
      left[i] = edge < followed ? agenda.lists[(depth - 1) % 2].end(edge) : nobody;
    }
    left[edges_per_thread] = seed_depth >= depth ? seed : nobody;
    // Several blocks may put back one hub, and its true degree could then overflow the tally.
    append(graph, left, next, &found->tally, course.is_tentative() ? edge_room : UINT32_MAX);
  }

  // Goes through level after level, until it has to stop.
  __device__ Stop go_on(Vertex seed, std::uint32_t seed_depth, const Course& course, const Rules& rules) {
    const std::uint32_t last_seed_depth = agenda.last_seed_depth;
    const std::uint32_t horizon = course.horizon;
    const std::uint32_t patient_until = course.patient_until();
    const unsigned early_limit = course.step == Step::one_block ? rules.block_width : edge_room;
    const unsigned late_limit = course.step == Step::one_block ? rules.tiny_width : edge_room;
    for (Stop at{course.depth, 0};;) {
      const unsigned edges = agenda.sizes[turn] * row_places;
      if (edges == 0 && at.depth >= last_seed_depth) return {never, 0};
      if (at.depth == horizon || edges > (at.depth < patient_until ? early_limit : late_limit)) return at;
      at = {at.depth + 1, edges};
      find_level(at.depth, edges);
      if (seed_depth == at.depth) list(seed, fetch_row(seed), at.depth);
      __syncthreads();  // the next list is complete, and nobody still reads this one
    }
  }

  // Follows the `edges` on the list, and lists the vertices of that depth.
  __device__ void find_level(std::uint32_t depth, unsigned edges) {
    turn = turn == 2 ? 0 : turn + 1;
    if (edges <= search_threads) {
      if (threadIdx.x < edges) follow_edges<1>(threadIdx.x, edges, depth);
    } else {
      for (unsigned edge = threadIdx.x; edge < edges; edge += 2 * search_threads) follow_edges<2>(edge, edges, depth);
    }
    if (threadIdx.x == search_threads - 1) agenda.sizes[turn == 2 ? 0 : turn + 1] = 0;
  }

  __device__ Row fetch_row(Vertex v) const { return table != nullptr ? table[v] : Row::from_offsets(graph, v); }

  // Returns the seed's depth, or 0 if there is none. One that is below `least_depth` never joins in: somebody found a
  // shorter way to it, and went on from there.
  __device__ std::uint32_t plant(Vertex seed, std::uint32_t least_depth) const {
    if (threadIdx.x == 0) agenda.sizes[0] = agenda.sizes[1] = agenda.last_seed_depth = 0;
    __syncthreads();  // nobody lists an edge before the sizes are zero
    std::uint32_t depth = 0;
    if (seed != nobody) {
      const Row row = fetch_row(seed);
      depth = load_relaxed(graph.depths[seed]);
      if (depth == least_depth) list(seed, row, depth);
      if (depth > least_depth) atomicMax(&agenda.last_seed_depth, depth);
    }
    __syncthreads();  // the first list is complete
    return depth;
  }

  // If the row does not fit, the size says so, and the block stops.
  __device__ void list(Vertex v, const Row& row, std::uint32_t depth) const {
    Pieces& pieces = agenda.lists[depth % 2];
    const unsigned count = row.is_packed() ? 1 : min((row.length() + row_places - 1) / row_places, piece_room + 1);
    unsigned place = atomicAdd(&agenda.sizes[turn], count);
    if (place + count > piece_room) return;
    if (row.is_packed()) {
      pieces.ends[place] = row;
      pieces.starts[place] = v;
      return;
    }
    std::uint64_t edge = row.first_edge();
#pragma unroll 2
    for (const unsigned last = place + count; place < last; ++place, edge += row_places) {
      pieces.ends[place] = {{in_targets, in_targets, in_targets, in_targets}};
      pieces.first_edges[place] = edge;
      pieces.starts[place] = v;
    }
    for (unsigned i = 1; i < row_places; ++i) {
      if (row.length() % row_places != 0 && i >= row.length() % row_places) pieces.ends[place - 1].words[i] = nobody;
    }
  }

  // Offers `depth` to the ends of `count` edges, a block apart, and lists the rows of those that take it. These stay on
  // the old list, and the others are struck out, so that the block can put them back even if the new list overflows.
  template <unsigned count>
  __device__ void follow_edges(unsigned first, unsigned edges, std::uint32_t depth) const {
    Pieces& pieces = agenda.lists[(depth - 1) % 2];
    Vertex ends[count];
    for (unsigned i = 0, edge = first; i < count; ++i, edge += search_threads) {
      ends[i] = edge < edges ? pieces.end(edge) : nobody;
      if (ends[i] == in_targets) ends[i] = graph.targets[pieces.first_edges[edge / row_places] + edge % row_places];
    }
    Row rows[count];
    std::uint32_t before[count];
    for (unsigned i = 0; i < count; ++i) {
      if (ends[i] == nobody) continue;
      rows[i] = fetch_row(ends[i]);  // in case it is needed, so that it travels at the same time as the atomic
      before[i] = atomicMin(&graph.depths[ends[i]], depth);
    }
    for (unsigned i = 0, edge = first; i < count; ++i, edge += search_threads) {
      if (ends[i] == nobody) continue;
      pieces.end(edge) = before[i] > depth ? ends[i] : nobody;
      if (before[i] <= depth) continue;
      list(ends[i], rows[i], depth);
      if (graph.parents != nullptr) store_relaxed(graph.parents[ends[i]], pieces.starts[edge / row_places]);
      if (bitmap != nullptr) atomicOr(&bitmap[ends[i] / word_bits], bit_of(ends[i]));
      if (repeats != nullptr && before[i] != unreached) count_repeat(repeats, graph, ends[i]);
    }
  }

  const Arrays& graph;
  const Row* table;       // null until the rows have been packed
  std::uint32_t* bitmap;  // null unless the depths are final
  Repeats* repeats;       // null unless the log is on
  Agenda& agenda;
  unsigned turn = 0;  // which of the sizes is that of the newest list
};

}  // namespace bfs::cuda
