// Step 2: every core takes a share of the queries. Each query writes only its own rows, so nothing needs a lock.
//
// Still slow because: each distance is a chain of dependent additions, so the vector units stand idle.
#include <cmath>

#include "job.hpp"

namespace knn::cpu {
namespace {

void find_neighbours(Search search, const float* points, std::uint32_t* neighbours, float* distances,
                     unsigned threads) {
#pragma omp parallel for num_threads(threads) firstprivate(search)
  for (std::size_t query = 0; query < search.n; ++query) {
    BestList best{neighbours + query * search.k, distances + query * search.k, search.k};
    for (std::uint32_t point = 0; point < search.n; ++point) {
      if (point != query) best.offer(point, score(search, points, query, point));
    }
    if (search.norm == Norm::max) continue;
    for (std::uint32_t rank = 0; rank < search.k; ++rank) best.scores[rank] = std::sqrt(best.scores[rank]);
  }
}

}  // namespace

Plan openmp(const Job& job, Workspace& cpu) {
  const unsigned threads = cpu.threads();
  return {[=] { find_neighbours(job.search, job.points, job.neighbours, job.distances, threads); }};
}

}  // namespace knn::cpu
