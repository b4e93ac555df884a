// Step 2: every core takes a share of the rows.
//
// Still slow because: every row meets every other, twice. See step 3.
#include "brute_force.hpp"
#include "job.hpp"

namespace mutual_info::cpu {

Plan openmp(const Job& job, Workspace& cpu) {
  const Estimator estimator = job.estimator;
  const auto term_of =
      choose_view(estimator, []<class AnyView>() { return &term_by_brute_force<AnyView, knn::HeapList>; });
  const Batch one_chunk = allocate_batch(estimator, 1, estimator.k, cpu);
  const unsigned threads = cpu.threads();
  return {[=] {
    for_each_batch(estimator, one_chunk, [&](const Batch& batch) {
#pragma omp parallel for num_threads(threads)
      for (std::size_t row = 0; row < estimator.n; ++row) pair_up(job, batch, row);
      std::uint64_t sum = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
      for (std::size_t row = 0; row < estimator.n; ++row) sum += term_of(job, batch, row);
      job.sums[batch.first_chunk] = sum;
    });
  }};
}

}  // namespace mutual_info::cpu
