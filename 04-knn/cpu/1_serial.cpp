// Step 1: each query meets every point, and keeps its best k. score() and BestList are in search.hpp.
//
// Still slow because: one core does it all. See step 2.
#include <cmath>

#include "job.hpp"

namespace knn::cpu {
namespace {

void find_neighbours(Search search, const float* points, std::uint32_t* neighbours, float* distances) {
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

Plan serial(const Job& job, Workspace& /*cpu*/) {
  return {[=] { find_neighbours(job.search, job.points, job.neighbours, job.distances); }};
}

}  // namespace knn::cpu
