#include "auto_host.hpp"

#include <algorithm>
#include <array>

#include "gpu_shapes.hpp"
#include "methods.hpp"

namespace bfs {
namespace {

// Null for a step that only prepares for a method.
const char* name_of(Step step) {
  constexpr std::array names{"one-block", "top-down", "bottom-up", "run-ahead"};
  return step < Step::gather ? names.at(static_cast<unsigned>(step)) : nullptr;
}

std::uint32_t at_most(std::uint64_t limit, std::uint32_t wanted) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(limit, wanted));
}

void set_directions(Rules& rules, const Problem& problem, const Means& means) {
  const Thresholds thresholds = problem.thresholds();
  rules.hub_edges = means.has_in_edges ? thresholds.edges : UINT64_MAX;
  rules.flat_edges = std::max(rules.hub_edges, problem.settings.has_given_alpha ? 0 : flat_edges(problem.graph));
  rules.bottom_up_vertices = static_cast<std::uint32_t>(thresholds.vertices);
}

void set_widths(Rules& rules, const Problem& problem, const Means& means) {
  constexpr std::uint32_t tiny_width = 256;
  const std::uint32_t block_room = gpu_shapes::edges_per_thread * means.block_threads;
  // What all blocks can put back in one round, some of it twice, must fit in a queue of n.
  rules.ahead_blocks = std::clamp(problem.graph.vertices() / (block_room + means.block_threads), 1U, means.blocks);
  const std::uint32_t ahead_threads = rules.ahead_blocks * means.block_threads;
  const std::uint64_t limit = problem.settings.has_given_alpha ? rules.hub_edges : UINT64_MAX;
  rules.block_width = at_most(limit, means.blocks == 1 ? block_room : means.block_threads);
  rules.tiny_width = at_most(rules.block_width, tiny_width);
  // Parents are mended through the in-edges. Two thirds of the room, as the blocks' shares do not stay equal.
  const bool may_run_ahead = means.has_in_edges || !problem.settings.wants_parents;
  rules.narrow_width = may_run_ahead ? at_most(limit, 2 * ahead_threads) : 0;
  rules.round_width = most_lead / 2 * ahead_threads;
}

// A step that passes over all vertices waits until the levels have taken about as long as it will.
void set_waits(Rules& rules, Vertex n, const Means& means) {
  constexpr Vertex rolled_back_per_level = 1 << 20;  // vertices, in the time of a narrow level top-down
  constexpr Vertex packed_per_trip = 1 << 15;        // rows, in the time of one trip to memory
  constexpr std::uint32_t least_patience = 8;        // a social graph has grown wide by then
  constexpr std::uint32_t round_levels = 32;         // for the barriers and the lost work of any such step
  rules.patience = least_patience + n / rolled_back_per_level;
  rules.worthwhile = round_levels + 2 * (n / rolled_back_per_level);
  // A small graph's table costs next to nothing at the start, and also brings the graph into the cache.
  const bool packs_at_once = rules.mean_degree <= gpu_shapes::row_places && n <= 2 * means.blocks * means.block_threads;
  rules.pack_levels = packs_at_once ? 0 : round_levels + n / packed_per_trip;
  if (!means.has_table) rules.pack_levels = never;
}

}  // namespace

Rules make_rules(const Problem& problem, const Means& means) {
  Rules rules{};
  rules.mean_degree = mean_degree(problem.graph);
  set_directions(rules, problem, means);
  set_widths(rules, problem, means);
  set_waits(rules, problem.graph.vertices(), means);
  return rules;
}

std::string name_methods(std::uint32_t steps_used) {
  const auto use = [&](Step step) { return std::pair(name_of(step), (steps_used & flag_of(step)) != 0); };
  return name_methods({use(Step::one_block), use(Step::top_down), use(Step::bottom_up), use(Step::run_ahead)});
}

std::vector<Level> levels_of(std::span<const Stretch> stretches, std::span<const std::uint32_t> depths,
                             double ms_per_tick) {
  std::uint32_t count = 0;
  for (const std::uint32_t depth : depths) count = depth < depths.size() ? std::max(count, depth + 1) : count;
  std::vector<Level> levels(count);
  if (levels.empty()) return levels;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const auto [depth, step, ticks] = stretches[i];
    // Running ahead may go on past the last level, on its detours.
    const std::uint32_t first = std::min(depth, count - 1);
    const std::uint32_t end = i + 1 < stretches.size() ? std::clamp(stretches[i + 1].depth, first + 1, count) : count;
    for (Level& level : std::span(levels).subspan(first, end - first)) {
      level.ms += ms_per_tick * static_cast<double>(ticks) / (end - first);
      if (name_of(step) == nullptr) continue;  // it prepared for this level
      level.direction = step == Step::bottom_up ? Direction::bottom_up : Direction::top_down;
      level.method = name_of(step);
    }
  }
  return levels;
}

}  // namespace bfs
