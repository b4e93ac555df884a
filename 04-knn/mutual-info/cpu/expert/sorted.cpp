// Sort the rows, so that each meets only those near it. A row's part is in expert/sorted.hpp.
//
// Still slow because: only one coordinate prunes the search. See tree.cpp.
#include "expert/sorted.hpp"

#include "cpu/job.hpp"

namespace mutual_info::cpu {
namespace {

void rank_rows(const Task& task, unsigned variable, Keyed* all_keys, std::uint32_t* all_ranks) {
  const std::size_t n = task.estimator.n;
  Keyed* keys = all_keys + variable * n;
  for (std::size_t row = 0; row < n; ++row) keys[row] = key_of(task, variable * n + row);
  std::sort(keys, keys + n);
  for (std::uint32_t place = 0; place < n; ++place) all_ranks[variable * n + keys[place].point] = place;
}

}  // namespace

Plan sorted(const Job& job, Workspace& cpu) {
  cpu.avoid_most_work();
  const Estimator estimator = job.estimator;
  const auto term_of = choose_view(estimator, []<class AnyView>() { return &term_by_sorting<AnyView, knn::HeapList>; });
  const Batch one_chunk = allocate_batch(estimator, 1, estimator.k, cpu);
  const Orders orders(estimator, one_chunk, cpu);
  auto* keys = cpu.scratch<Keyed>(std::size_t{2} * estimator.n);
  const unsigned threads = cpu.threads();
  return {[=] {
#pragma omp parallel for num_threads(threads)
    for (unsigned variable = of_x; variable <= of_y; ++variable) rank_rows(job, variable, keys, orders.ranks);

    for_each_batch(estimator, one_chunk, [&](const Batch& batch) {
#pragma omp parallel for num_threads(threads)
      for (std::size_t row = 0; row < estimator.n; ++row) arrange(job, batch, orders, row);
      std::uint64_t sum = 0;
      // Walks are longer where the rows are dense, so equal shares of the rows would not be equal work.
#pragma omp parallel for num_threads(threads) reduction(+ : sum) schedule(dynamic, 32)
      for (std::size_t place = 0; place < estimator.n; ++place) sum += term_of(job, batch, orders, place);
      job.sums[batch.first_chunk] = sum;
    });
  }};
}

}  // namespace mutual_info::cpu
