// Step 2: every core takes a share of the queries. Each query writes only its own rows, so nothing needs a lock.
//
// Still slow because: each distance is a chain of dependent additions, so the vector units stand idle. See step 3.
#include "job.hpp"

namespace knn::cpu {
namespace {

template <Norm norm, class Collector>
void search_all(Task task, unsigned threads) {
#pragma omp parallel for num_threads(threads) firstprivate(task)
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

Plan openmp(const Job& job, Workspace& cpu) {
  const auto run =
      choose<BestList>(job.search, []<Norm norm, class Collector>() { return &search_all<norm, Collector>; });
  const unsigned threads = cpu.threads();
  return {[=] { run(job, threads); }};
}

}  // namespace knn::cpu
