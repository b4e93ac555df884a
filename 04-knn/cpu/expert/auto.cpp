// Picks the method that costs.hpp expects to be quickest.
//
// The shape alone tells what `blocked` costs. For `product`, a sample of pairs shows how many would pass its bound.
// What `tree` costs depends on how many dimensions the data really fills, so it is tried out on a few queries. Where
// building it might be a waste, that trial is on a tree of a sample of the points.
#include <memory>
#include <optional>

#include "costs.hpp"
#include "grid.hpp"
#include "tree.hpp"

namespace knn::cpu {

Plan serial(const Job& job, Workspace& cpu);
Plan blocked(const Job& job, Workspace& cpu);
Plan product(const Job& job, Workspace& cpu);

namespace {

// A look at the data may cost about this share of the time that it might save.
constexpr double look_share = 0.03;

// The squared distance from a query, clamped to the grid's cube, to a point.
float clamped_score(const Grid& grid, const float* query, const float* point, std::size_t dims) {
  const float reach = top_level / grid.scale;
  Floats squares = {};
  for (std::size_t d = 0; d < dims; d += lanes) {
    const Floats centre = load_up_to(grid.centre + d, dims - d);
    const Floats clamped = lesser(greater(load_up_to(query + d, dims - d), centre - reach), centre + reach);
    squares = add_gaps<Norm::euclidean>(squares, load_up_to(point + d, dims - d) - clamped);
  }
  return fold(squares, std::plus());
}

// Of a sample of pairs, the share that would pass the product's filter however low a search's threshold fell. Those are
// the ones that the grid cannot tell apart, or that only seem near as the query is far outside its cube.
double share_passing(const Task& task, const Grid& grid) {
  constexpr std::size_t samples = 32;
  const Search& search = task.search;
  // Rounding moves each coordinate by an amount whose variance is 1/12 of a squared step.
  const float moves = 2.5F * std::sqrt(static_cast<float>(search.dims) / 12) / grid.scale;
  double passing = 0;
  for (std::size_t i = 0; i < samples; ++i) {
    const std::size_t query = scattered(i, samples, search.query_count());
    const auto score_to = [&](const float* point) {
      return clamped_score(grid, task.query(query), point, search.dims);
    };
    const float reach = moves + (search.counts_only() ? task.radii[query] : std::sqrt(score_to(task.query(query))));
    const Candidates candidates = search.candidates(query);
    for (std::size_t j = 0; j < samples; ++j) {
      const auto point = static_cast<std::uint32_t>(candidates.first + scattered(j, samples, search.chunk_points()));
      const float score = score_to(task.point(point));
      const bool is_twin = score == 0 && !search.counts_only();  // it brings the threshold down to 0, which none pass
      passing += candidates.allow(point) && !is_twin && score < reach * reach ? 1 : 0;
    }
  }
  return passing / (samples * samples);
}

class Chooser {
 public:
  // Makes ready each method that might win. One whose memory is not there is left out; only `blocked` is needed.
  Chooser(const Job& job, Workspace& cpu) : task_(job), costs_(job.search, cpu.threads()), blocked_(blocked(job, cpu)) {
    try {
      if (costs_.product(0) < costs_.blocked()) {
        centre_ = cpu.scratch<float>(job.search.dims);
        product_ = product(job, cpu);
      }
    } catch (const gpulab::Skip&) {
      product_ = {};
    }
    try {
      if (tree_cycles(costs_.least_visits()) < costs_.blocked()) tree_.emplace(job, cpu);
    } catch (const gpulab::Skip&) {
      tree_.reset();
    }
  }

  // Returns the name of the method that it ran.
  const char* run() {
    const double with_product = product_cycles();
    if (tree_ && try_tree(*tree_, std::min(with_product, blocked_cycles_))) return "tree";
    const bool takes_product = with_product < blocked_cycles_;
    (takes_product ? product_ : blocked_).compute();
    return takes_product ? "product" : "blocked";
  }

 private:
  double tree_cycles(double visits) const {
    return costs_.tree_build(task_.search.chunk_points()) + costs_.tree_search(visits);
  }

  double product_cycles() const {
    if (!product_.compute) return std::numeric_limits<double>::infinity();
    const double hoped = costs_.product(0);
    return 5 * costs_.fitting_grid() < look_share * hoped
               ? costs_.product(share_passing(task_, fit_grid(task_, centre_)))
               : hoped;
  }

  // Whether the tree should beat `rival` cycles. If so, it has given the answer.
  bool try_tree(TreeMethod& tree, double rival) const {
    const std::size_t all_rows = task_.search.chunk_points();
    if (tree_cycles(costs_.least_visits()) >= rival) return false;
    const bool is_worth_building = tree_cycles(costs_.visits_if_filled()) < rival ||
                                   costs_.tree_build(all_rows) < look_share * rival || sample_is_promising(tree, rival);
    if (!is_worth_building) return false;
    tree.build(all_rows);
    if (costs_.tree_search(tree.forecast_visits()) >= rival) return false;
    tree.answer();
    return true;
  }

  bool sample_is_promising(TreeMethod& tree, double rival) const {
    // A tree with fewer rows than this would have too few leaves to show how many a query can leave out.
    const auto least_rows = static_cast<std::size_t>(4 * costs_.least_visits() * leaf_points);
    const std::size_t all_rows = task_.search.chunk_points();
    std::size_t rows = all_rows / 16;
    while (rows > least_rows && costs_.tree_build(rows) > look_share * rival) rows = rows * 3 / 4;
    rows = std::max(rows, least_rows);
    if (rows >= all_rows || costs_.tree_build(rows) > 3 * look_share * rival) return false;
    tree.build(rows);
    // A sample's forecast is often too high. If the whole tree is cheap enough to build, it gets the benefit of the
    // doubt.
    const double doubt = costs_.tree_build(all_rows) < 3 * look_share * rival ? 2 : 1;
    return tree_cycles(tree.forecast_visits() / doubt) < rival;
  }

  Task task_;
  Costs costs_;
  double blocked_cycles_ = costs_.blocked();
  Plan blocked_;
  Plan product_;
  float* centre_ = nullptr;
  std::optional<TreeMethod> tree_;
};

}  // namespace

Plan pick_method(const Job& job, Workspace& cpu) {
  constexpr double tiny_cycles = 10'000;
  const auto picked = std::make_shared<std::string_view>("serial");
  cpu.say_picked([picked] { return std::string(*picked); });
  if (Costs(job.search, 1).serial() < tiny_cycles) return serial(job, cpu);
  try {
    return {[&cpu, picked, chooser = Chooser(job, cpu)]() mutable {
      *picked = chooser.run();
      if (*picked == "tree") cpu.avoid_most_work();
    }};
  } catch (const gpulab::Skip&) {
    return serial(job, cpu);  // it needs neither OpenMP nor memory of its own
  }
}

}  // namespace knn::cpu
