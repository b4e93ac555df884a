// Every method in one kernel, which chooses among them as the search goes on. expert/course.hpp has the rules.
//
// As in device_loop.cu, a barrier of the whole grid ends each step, and every block then makes the same choice from
// what the step has found. Three findings take turns: one is read, one is added to, and one is cleared.
#pragma once

#include "block_search.cuh"
#include "phases.cuh"

namespace bfs::cuda {

// For the host, once the search has ended.
struct Summary {
  Repeats repeats;
  std::uint32_t steps_used;
  std::uint32_t stretches;
};

struct Equipment {
  Search search;
  Rules rules = {};
  Row* table = nullptr;  // of packed rows, or null if there is no room for one
  Findings* findings;
  Summary* summary;
  bool counts_repeats = false;
  Stretch* stretches = nullptr;  // null except for --levels
};

// A barrier of the grid stands between any two steps, so they can all use the same shared memory.
union Shared {
  Agenda agenda;
  WarpTile tiles[search_threads / warp_size];
};

// The seeds are shared out among the blocks that run ahead, unless the first is to search alone.
inline __device__ void search_in_blocks(const Equipment& kit, const Course& course, Findings* found, Repeats* repeats,
                                        Agenda& agenda) {
  const Search& search = kit.search;
  const Vertex seeds = vertices_in(course.size);
  const unsigned share = course.step == Step::one_block ? seeds : (seeds - 1) / kit.rules.ahead_blocks + 1;
  if (blockIdx.x * share >= seeds) return;
  const unsigned place = blockIdx.x * share + threadIdx.x;
  const Vertex seed = threadIdx.x < share && place < seeds ? search.queue(course.queue).vertices[place] : nobody;
  BlockSearch{.graph = search.graph,
              .table = course.has_used(Step::pack_rows) ? kit.table : nullptr,
              .bitmap = course.is_tentative() ? nullptr : search.bitmap(course.bitmap),
              .repeats = repeats,
              .agenda = agenda}
      .run(seed, course, kit.rules, search.queue(course.queue ^ 1), found);
}

inline __device__ void take_step(const Equipment& kit, const Course& course, Findings* found) {
  __shared__ Shared shared;
  const Search& search = kit.search;
  const SearchState state = course.search_state();
  Repeats* repeats = kit.counts_repeats ? &kit.summary->repeats : nullptr;
  switch (course.step) {
    case Step::top_down:
      return search.top_down(state, &found->tally);
    case Step::bottom_up:
      return search.bottom_up(state, &found->tally, shared.tiles);
    case Step::gather:
      return search.gather(state, &found->tally);
    case Step::roll_back:
      return roll_back(search.graph, course.depth, search.bitmap(course.bitmap), search.queue(course.queue ^ 1),
                       &found->tally, repeats);
    case Step::pack_rows:
      if (thread_index() == 0) found->tally = course.size;
      return pack_rows(search.graph, kit.table);
    default:
      return search_in_blocks(kit, course, found, repeats, shared.agenda);
  }
}

// For one thread, which times the steps by the clock of its multiprocessor. One that gains no level counts towards the
// next, so there are no more stretches than vertices.
inline __device__ void log_stretch(const Equipment& kit, const Course& course, Stretch& stretch) {
  if (course.depth != stretch.depth || course.step == Step::done) {
    const auto now = static_cast<std::uint64_t>(clock64());
    kit.stretches[kit.summary->stretches++] = {stretch.depth, stretch.step, now - stretch.ticks};
    stretch.ticks = now;
  }
  stretch.depth = course.depth;
  stretch.step = course.step;
}

static __global__ void __launch_bounds__(search_threads) search_all(Equipment kit, Vertex source) {
  // One thread of each block steers, so that the others need no registers for that.
  __shared__ Course course;
  __shared__ Stretch stretch;  // its ticks are the time at which it began
  const bool is_first = thread_index() == 0;
  const bool packs_at_once = kit.rules.pack_levels == 0;  // and then needs no step and no barrier for it
  if (threadIdx.x == 0) {
    course = Course::at_start(kit.rules);
    if (packs_at_once) course.steps_used = flag_of(Step::pack_rows);
  }
  if (is_first) {
    stretch = {0, Step::gather, static_cast<std::uint64_t>(clock64())};
    kit.findings[0] = kit.findings[1] = {};
    *kit.summary = {};
  }
  kit.search.start(source, &kit.findings[0].tally);
  if (packs_at_once) pack_rows(kit.search.graph, kit.table);

  for (unsigned turn = 0;; turn = (turn + 1) % 3) {
    cooperative_groups::this_grid().sync();  // the last step is complete, and so are its findings
    if (is_first) kit.findings[(turn + 2) % 3] = {};
    if (threadIdx.x == 0) {
      Course ours = course;
      ours.advance(kit.findings[turn], kit.rules);
      course = ours;
      if (is_first && kit.stretches != nullptr) log_stretch(kit, ours, stretch);
    }
    __syncthreads();  // the course is set
    if (course.step == Step::done) break;
    take_step(kit, course, &kit.findings[(turn + 1) % 3]);
  }
  if (kit.search.graph.parents != nullptr && course.has_used(Step::run_ahead)) {
    mend_parents(kit.search.graph, kit.search.in);
  }
  if (is_first) kit.summary->steps_used = course.steps_used;
}

}  // namespace bfs::cuda
