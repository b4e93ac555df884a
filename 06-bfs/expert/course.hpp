// How `auto` on a GPU chooses its next step from what the last one found. A kernel does this, so the host never waits.
//
// A frontier's width is the number of threads that it could use, about one for each edge. A level is narrow if the grid
// has enough. Its time is then all waiting: for memory, and for the barrier. So a tiny frontier goes to one block,
// which needs no barrier of the grid, and after several narrow levels the blocks run ahead. Any other level goes
// top-down or bottom-up, as in search_state.hpp.
//
// Running ahead leaves depths that are only tentative, and no bitmap. If it meets a hub or a wide level, a pass over
// all vertices rolls back to the last depth that is final. Whenever that was not worth it, the next try waits longer.
#pragma once

#include <algorithm>

#include "gpu_shapes.hpp"
#include "search_state.hpp"

namespace bfs {

// The first four are methods, which find levels. The next three only prepare for one of those.
enum class Step : std::uint8_t { one_block, top_down, bottom_up, run_ahead, gather, roll_back, pack_rows, done };

constexpr std::uint32_t flag_of(Step step) { return 1U << static_cast<unsigned>(step); }

inline constexpr std::uint32_t never = UINT32_MAX;
inline constexpr std::uint32_t most_lead = 64;  // the levels that a block may run ahead

// All of these follow from the sizes of the graph and of the grid, in auto_host.cpp.
struct Rules {
  std::uint64_t hub_edges;           // a frontier of hubs goes bottom-up if it has more edges than these,
  std::uint64_t flat_edges;          // and any frontier if it has more than these
  std::uint32_t mean_degree;         // of the graph; hubs have over twice that
  std::uint32_t bottom_up_vertices;  // it stays bottom-up while it has more
  std::uint32_t block_width;         // up to which one block is faster than a level of the whole grid,
  std::uint32_t tiny_width;          // and faster even than running ahead
  std::uint32_t narrow_width;        // up to which the blocks have room to run ahead
  std::uint32_t patience;            // the narrow levels that it takes to run ahead, at first
  std::uint32_t worthwhile;          // the levels that running ahead must gain, to pay for rolling back
  std::uint32_t ahead_blocks;        // that share in running ahead
  std::uint32_t round_width;         // the widths of a round's levels add up to about this
  std::uint32_t pack_levels;         // the levels of short rows after which a table of them pays, or `never`
};

// What a step leaves in the queue. Packing the rows passes on the tally that it was given.
struct Findings {
  Tally tally = 0;
  std::uint32_t least_depth = never;  // only from the steps that go through several levels
  std::uint32_t steps_used = 0;       // the Course's, for a host that reads nothing else
};

// It has no constructor, so that a kernel may keep one in shared memory.
struct Course {
  static constexpr Course at_start(const Rules& rules) {
    Course course{};
    course.step = Step::gather;  // starting is like it: it queues a frontier
    course.patience = rules.patience;
    course.ahead_since = never;
    return course;
  }

  constexpr void advance(Findings found, const Rules& rules) {
    size = found.tally;
    if (size == 0) {
      step = Step::done;
      return;
    }
    const std::uint32_t gained = levels_gained(found);
    depth += gained;
    if (step != Step::pack_rows) queue ^= 1;
    if (step == Step::bottom_up) bitmap ^= 1;
    if (step == Step::roll_back) start_waiting(rules);
    width = frontier_width(rules);
    narrow_levels = is_narrow(rules) ? narrow_levels + gained : 0;

    step = choose(gained, rules);
    if (step == Step::one_block || step == Step::run_ahead) plan_block_search(gained, rules);
    steps_used |= flag_of(step);
  }

  constexpr bool is_tentative() const { return ahead_since != never; }
  constexpr bool has_used(Step which) const { return (steps_used & flag_of(which)) != 0; }
  // The depth from which the blocks may run ahead, if the levels stay narrow.
  constexpr std::uint32_t patient_until() const { return depth + patience - std::min(patience, narrow_levels); }
  // For the phases that device-loop has too.
  constexpr SearchState search_state() const {
    return {.size = size,
            .level = depth + 1,
            .queue = static_cast<std::uint8_t>(queue),
            .bitmap = static_cast<std::uint8_t>(bitmap)};
  }

  Tally size;  // these three are the frontier's
  std::uint32_t width;
  std::uint32_t depth;          // no depth up to this one can change any more
  std::uint32_t horizon;        // one-block and run-ahead stop at this depth
  std::uint32_t narrow_levels;  // in a row
  std::uint32_t short_levels;   // narrow ones in all, whose rows would mostly have fitted in the table
  std::uint32_t patience;       // see Rules
  std::uint32_t ahead_since;    // the depth at which the depths became tentative, or `never`
  std::uint32_t steps_used;     // a flag for each Step
  Step step;
  std::uint32_t queue;  // which of the pair this step reads
  std::uint32_t bitmap;

 private:
  // In a block's own search, each vertex may have a piece that is not full. Bottom-up counts no edges, so those are
  // estimated.
  constexpr std::uint32_t frontier_width(const Rules& rules) const {
    const std::uint64_t vertices = vertices_in(size);
    const std::uint64_t edges = step == Step::bottom_up ? vertices * rules.mean_degree : edges_in(size);
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(edges + gpu_shapes::row_places * vertices, UINT32_MAX));
  }

  // Where vertices have many neighbours in common, the fastest block wins nearly all of them, and needs room for that.
  constexpr bool is_narrow(const Rules& rules) const {
    constexpr std::uint32_t high_degree = 16;
    const bool is_dense = edges_in(size) / high_degree > vertices_in(size);
    return width <= (is_dense ? rules.narrow_width / high_degree : rules.narrow_width);
  }

  constexpr std::uint32_t levels_gained(Findings found) const {
    if (step == Step::one_block || step == Step::run_ahead) return found.least_depth - depth;
    return step < Step::gather ? 1 : 0;
  }

  constexpr Step choose(std::uint32_t gained, const Rules& rules) const {
    const bool is_deep = narrow_levels >= patience;
    if (step == Step::bottom_up) {
      return vertices_in(size) > rules.bottom_up_vertices && !is_deep ? Step::bottom_up : Step::gather;
    }
    if (step == Step::run_ahead && gained == 0) return Step::roll_back;  // some block had no room for its seeds
    // Half, or a frontier of about that width would go back and forth.
    if (is_deep) return width <= rules.tiny_width / 2 ? Step::one_block : Step::run_ahead;
    if (is_tentative()) return Step::roll_back;
    if (width <= rules.block_width) return Step::one_block;
    const bool is_of_hubs = edges_in(size) / 2 > std::uint64_t{vertices_in(size)} * rules.mean_degree;
    return edges_in(size) > (is_of_hubs ? rules.hub_edges : rules.flat_edges) ? Step::bottom_up : Step::top_down;
  }

  constexpr void plan_block_search(std::uint32_t gained, const Rules& rules) {
    if (edges_in(size) <= std::uint64_t{gpu_shapes::row_places} * vertices_in(size)) short_levels += gained;
    const bool may_pack = rules.pack_levels != never && !has_used(Step::pack_rows);
    if (may_pack && short_levels >= rules.pack_levels) {
      step = Step::pack_rows;
    } else if (step == Step::one_block) {
      horizon = may_pack ? depth + rules.pack_levels : never;
    } else {
      // The wider the frontier, the less a barrier matters, and the more there is to lose by a detour.
      horizon = depth + std::min({rules.round_width / width, +most_lead, narrow_levels});
      ahead_since = std::min(ahead_since, depth);
    }
  }

  constexpr void start_waiting(const Rules& rules) {
    constexpr std::uint32_t longest_wait = 1 << 20;
    patience = depth - ahead_since >= rules.worthwhile ? rules.patience : std::min(2 * patience, +longest_wait);
    narrow_levels = 0;
    ahead_since = never;
  }
};

// For --levels: a step began with a frontier of that depth, and took that long.
struct Stretch {
  std::uint32_t depth;
  Step step;
  std::uint64_t ticks;
};

}  // namespace bfs
