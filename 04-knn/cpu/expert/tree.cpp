// A k-d tree, so that a query meets only the points near it. The tree is described in kd_tree.hpp.
//
// Still slow because: the more dimensions the data fills, the more boxes lie within a query's reach. See product.cpp.
#include "tree.hpp"

#include <cmath>

#include "costs.hpp"
#include "kd_build.hpp"
#include "kd_search.hpp"

namespace knn::cpu {
namespace {

template <Norm norm>
KdSearch<NormMetric<norm>> search_for(const Task& task, const KdTree& tree, std::size_t query) {
  return {tree,
          {},
          static_cast<std::uint32_t>(query) / task.search.chunk_queries(),
          task.query(query),
          task.search.candidates(query)};
}

// Points that are their own queries go in the tree's order, so each finds in the cache what the one before it needed.
template <Norm norm>
void answer_run(const Task& task, const KdTree& tree, std::size_t first, std::size_t end, const WorkerLists& lists,
                unsigned worker) {
  const Search& search = task.search;
  const auto query_at = [&](std::size_t place) { return search.separate_queries > 0 ? place : tree.row_at(place); };
  for (std::size_t place = first; place < end; ++place) {
    const std::size_t query = query_at(place);
    __builtin_prefetch(task.query(query_at(std::min(place + 1, end - 1))));
    auto walk = search_for<norm>(task, tree, query);
    if (search.counts_only()) {
      task.counts[query] = walk.count_below(score_of(norm, task.radii[query]));
      continue;
    }
    __builtin_prefetch(task.neighbours + query * search.k, 1);
    __builtin_prefetch(task.distances + query * search.k, 1);
    KeyList list = lists.fresh(worker);
    walk.find_nearest(list);
    list.write_answer(task, query);
  }
}

// The leaves and nodes that one query visits.
template <Norm norm>
std::size_t probe(const Task& task, const KdTree& tree, std::size_t query, const WorkerLists& lists, unsigned worker) {
  auto walk = search_for<norm>(task, tree, query);
  if (task.search.counts_only()) {
    walk.count_below(score_of(norm, task.radii[query]));
  } else {
    KeyList list = lists.fresh(worker);
    walk.find_nearest(list);
  }
  return walk.visits();
}

// From a query's visits in a tree of a sample to those in the whole. So far they have grown as some power of the
// leaves: 0 if it needs only the `least`, and 1 if it needs them all. From here they grow more slowly, by about the
// cube of it.
double extrapolate(double visits, double least, double sample_rows, double all_rows) {
  const double power =
      std::log(std::max(visits / least, 1.0)) / std::log(std::max(sample_rows / leaf_points / least, 2.0));
  return visits * std::pow(all_rows / sample_rows, std::pow(std::min(power, 1.0), 3));
}

}  // namespace

TreeMethod::TreeMethod(const Task& task, Workspace& cpu)
    : task_(task),
      points_{task.points, task.search.dims, task.search.chunk_points(), task.search.chunks},
      threads_(cpu.threads()),
      tree_(points_, cpu),
      lists_(task.search.k, threads_, cpu) {}

void TreeMethod::build(std::size_t chunk_rows) { build_tree(tree_, points_, chunk_rows, threads_); }

double TreeMethod::forecast_visits() const {
  const Search& search = task_.search;
  const auto probe_one = search.norm == Norm::euclidean ? &probe<Norm::euclidean> : &probe<Norm::max>;
  const auto rows = static_cast<double>(tree_.chunk_rows());
  const std::size_t probes = std::clamp(search.query_count() / 512, 8U, 256U);
  const double least = Costs(search, 1).least_visits();
  std::atomic<std::size_t> all_visits = 0;
  const unsigned threads = threads_for(static_cast<double>(probes) * rows * search.dims / 4, threads_);
  share_out(threads, probes, [&](unsigned worker, std::size_t i) {
    const std::size_t visits = probe_one(task_, tree_, scattered(i, probes, search.query_count()), lists_, worker);
    all_visits +=
        static_cast<std::size_t>(extrapolate(static_cast<double>(visits), least, rows, search.chunk_points()));
  });
  return static_cast<double>(all_visits) / static_cast<double>(probes);
}

void TreeMethod::answer() const {
  const Search& search = task_.search;
  const auto answer_some = search.norm == Norm::euclidean ? &answer_run<Norm::euclidean> : &answer_run<Norm::max>;
  const Costs alone(search, 1);
  share_out_runs(threads_for(alone.tree_search(alone.visits_if_filled()), threads_), search.query_count(), 256,
                 [&](unsigned worker, std::size_t first, std::size_t end) {
                   answer_some(task_, tree_, first, end, lists_, worker);
                 });
}

Plan tree(const Job& job, Workspace& cpu) {
  cpu.avoid_most_work();
  return {[job, method = TreeMethod(job, cpu)]() mutable {
    method.build(job.search.chunk_points());
    method.answer();
  }};
}

}  // namespace knn::cpu
