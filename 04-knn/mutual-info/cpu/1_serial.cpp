// Step 1: brute force, one chunk and one row after another. A row's part is in brute_force.hpp.
//
// Still slow because: one core does it all. See step 2.
#include "brute_force.hpp"
#include "job.hpp"

namespace mutual_info::cpu {

Plan serial(const Job& job, Workspace& cpu) {
  const Estimator estimator = job.estimator;
  const auto term_of =
      choose_view(estimator, []<class AnyView>() { return &term_by_brute_force<AnyView, knn::HeapList>; });
  const Batch one_chunk = allocate_batch(estimator, 1, estimator.k, cpu);
  return {[=] {
    for_each_batch(estimator, one_chunk, [&](const Batch& batch) {
      for (std::size_t row = 0; row < estimator.n; ++row) pair_up(job, batch, row);
      std::uint64_t sum = 0;
      for (std::size_t row = 0; row < estimator.n; ++row) sum += term_of(job, batch, row);
      job.sums[batch.first_chunk] = sum;
    });
  }};
}

}  // namespace mutual_info::cpu
