// Step 1: each query meets every point, and keeps its best k. score() is in search.hpp, and BestList in lists.hpp.
//
// Still slow because: one core does it all. See step 2.
#include "job.hpp"

namespace knn::cpu {
namespace {

template <Norm norm, class Collector>
void search_all(const Task& task) {
  for (std::size_t query = 0; query < task.search.query_count(); ++query) {
    const Candidates candidates = task.search.candidates(query);
    Collector collector(task, query);
    for (std::uint32_t point = candidates.first; point < candidates.end; ++point) {
      collector.offer(point, score(norm, task.query(query), task.point(point), task.search.dims));
    }
    collector.finish(task, query);
  }
}

}  // namespace

Plan serial(const Job& job, Workspace& /*cpu*/) {
  const auto run =
      choose<BestList>(job.search, []<Norm norm, class Collector>() { return &search_all<norm, Collector>; });
  return {[=] { run(job); }};
}

}  // namespace knn::cpu
