// A method for each level: one core or a team for the narrow ones (narrow_levels.hpp), and direction-switch's top-down
// or bottom-up for the wide ones (phases.hpp).
#include <algorithm>
#include <memory>

#include "expert/fallbacks.hpp"
#include "expert/methods.hpp"
#include "narrow_levels.hpp"
#include "phases.hpp"

namespace bfs::cpu {

Plan serial(const Job& job, Workspace& cpu);

namespace {

// Vertices and edges together. A smaller graph is searched sooner than another core is woken.
constexpr std::size_t work_per_thread = 1 << 14;

std::size_t work_in(const Graph& graph) { return graph.vertices() + graph.targets.size(); }

unsigned useful_threads(const Graph& graph, Workspace& cpu) {
  const unsigned offered = std::max(1U, if_not_skipped([&] { return cpu.threads(); }));
  return static_cast<unsigned>(std::min<std::size_t>(offered, work_in(graph) / work_per_thread + 1));
}

// As many as one core follows in the time of a team's barrier. That is far more if the graph fits in its cache.
std::uint64_t one_core_edges(const Graph& graph) {
  constexpr std::uint64_t in_cache = 8192;
  constexpr std::uint64_t in_memory = 256;
  constexpr std::uint64_t cache_bytes = 1 << 20;
  return std::clamp<std::uint64_t>(in_cache * cache_bytes / graph.bytes(), in_memory, in_cache);
}

// Past these, a level is long enough to pay for a parallel region of its own, and gains from the bitmap.
constexpr std::uint64_t team_edges = 1 << 17;

// Bottom-up is of no use on a tiny level, and spares few edges where a vertex has few.
Thresholds own_thresholds(const Problem& problem) {
  constexpr std::uint64_t low_degree = 8;
  Thresholds thresholds = problem.thresholds();
  if (problem.settings.has_given_alpha) return thresholds;
  const std::uint64_t degree = mean_degree(problem.graph);
  const std::uint64_t tiny = one_core_edges(problem.graph);
  thresholds.edges = std::max({thresholds.edges, tiny, degree <= low_degree ? flat_edges(problem.graph) : 0});
  thresholds.vertices = std::max(thresholds.vertices, tiny / (degree + 1));
  return thresholds;
}

class AutoSearch {
 public:
  AutoSearch(const Job& job, Workspace& cpu, unsigned threads, const Graph* reversed, Thresholds thresholds)
      : job_(job),
        limits_{std::min(one_core_edges(job.problem->graph), thresholds.edges), std::min(team_edges, thresholds.edges)},
        wide_(job, cpu, threads, reversed, thresholds),
        narrow_(job, cpu, threads, limits_) {}

  void run() {
    job_.log->start();
    used_ = {};
    wide_.reset(job_.current_source());
    for (const SearchState& state = wide_.state(); state.phase != Phase::done;) {
      const bool is_narrow =
          std::max<std::uint64_t>(edges_in(state.size), vertices_in(state.size)) <= limits_.team_edges;
      if (state.phase == Phase::top_down && is_narrow) run_narrow_levels();
      used_.top_down |= state.phase == Phase::top_down;
      used_.bottom_up |= state.phase == Phase::bottom_up;
      wide_.run_phase();
    }
  }

  std::string methods() const {
    return name_methods({{"one-core", used_.one_core},
                         {"team", used_.team},
                         {"top-down", used_.top_down},
                         {"bottom-up", used_.bottom_up}});
  }

 private:
  void run_narrow_levels() {
    narrow_.start(wide_.queue(), vertices_in(wide_.state().size), wide_.state().level);
    while (narrow_.suits_one_core() || narrow_.suits_team()) {
      if (narrow_.suits_one_core()) {
        narrow_.run_on_one_core();
        used_.one_core = true;
      } else {
        narrow_.run_as_team();
        used_.team = true;
      }
    }
    wide_.take_over(narrow_.frontier().begin, narrow_.frontier().size, narrow_.level());
  }

  struct Used {
    bool one_core, team, top_down, bottom_up;
  };

  Job job_;
  NarrowLimits limits_;
  Search wide_;
  NarrowLevels narrow_;
  Used used_{};
};

Plan every_method(const Job& job, Workspace& cpu) {
  const Graph* reversed = if_not_skipped([&] { return &job.problem->reversed_graph(*job.log); });
  const Thresholds thresholds = reversed != nullptr ? own_thresholds(*job.problem) : Thresholds{UINT64_MAX, 0};
  const auto search =
      std::make_shared<AutoSearch>(job, cpu, useful_threads(job.problem->graph, cpu), reversed, thresholds);
  cpu.say_picked([=] { return search->methods(); });
  return {[=] { search->run(); }};
}

}  // namespace

Plan pick_method(const Job& job, Workspace& cpu) {
  const bool is_tiny = work_in(job.problem->graph) < work_per_thread && !job.problem->settings.has_given_alpha;
  Plan plan = is_tiny ? Plan{} : if_not_skipped([&] { return every_method(job, cpu); });
  if (plan.compute) return plan;
  cpu.say_picked("serial");
  return serial(job, cpu);
}

}  // namespace bfs::cpu
