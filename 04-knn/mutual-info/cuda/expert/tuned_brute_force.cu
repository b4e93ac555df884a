// ../1_brute_force.cu for every option: any k, dimension and norm, both algorithms, and a Theiler window.
//
// The kernel is compiled for each width of a row, so that its own row stays in registers. The chunks go through in
// batches, which bounds the memory. In many dimensions sorting rules out few rows, and this is the step to use.
//
// Still slow because: every row meets every other, twice. See sorted.cu.
#include "../../../cuda/block_size.cuh"
#include "expert/counting.hpp"
#include "expert/view.hpp"
#include "methods.cuh"
#include "sums.cuh"

namespace mutual_info::cuda {
namespace {

__global__ void pair_rows(Task task, Batch batch) {
  const std::size_t slot = thread_in_grid();
  if (slot < batch.slots(task.estimator)) pair_up(task, batch, slot);
}

// Returns the term of a slot whose whole chunk has been paired up.
template <class AnyView, class List>
constexpr std::uint32_t term_by_brute_force(const Task& task, const Batch& batch, std::size_t slot) {
  const Estimator& estimator = task.estimator;
  const auto chunk = static_cast<std::uint32_t>(slot / estimator.n);
  const auto row = static_cast<std::uint32_t>(slot % estimator.n);
  const AnyView view(estimator, batch.rows, chunk, row);

  auto nearest = batch.list<List>(estimator, slot);
  for (std::uint32_t other = 0; other < estimator.n; ++other) {
    const float score = view.joint_score(other);
    if (score < nearest.threshold() && estimator.allows(row, other)) nearest.offer(other, score);
  }

  const Limits limits = limits_of(estimator.algorithm, view, nearest);
  const Counts all = count_within(view, limits, 0, estimator.n);
  return task.record(batch.first_chunk + chunk, row, less_window(all, estimator, view, limits, row));
}

template <class AnyView, class List>
__global__ void add_terms(Task task, Batch batch) {
  const std::size_t slot = thread_in_grid();
  if (slot < batch.slots(task.estimator))
    add_term(task, batch, slot, term_by_brute_force<AnyView, List>(task, batch, slot));
}

}  // namespace

gpulab::Action plan_brute_force(const Job& job, const Batch& first, Workspace& gpu) {
  const Estimator estimator = job.estimator;
  const auto kernel =
      choose_with_registers(estimator, []<class AnyView, class List>() { return &add_terms<AnyView, List>; });
  const unsigned threads = knn::cuda::block_size_for(kernel, gpu, 128);
  return [=, &gpu] {
    clear_sums(job);
    for_each_batch(estimator, first, [&](const Batch& batch) {
      const unsigned blocks = gpu.blocks_for(batch.slots(estimator), threads);
      pair_rows<<<blocks, threads>>>(job, batch);
      kernel<<<blocks, threads>>>(job, batch);
    });
  };
}

Plan tuned_brute_force(const Job& job, Workspace& gpu) {
  return {plan_brute_force(job, first_batch(job.estimator, gpu), gpu)};
}

}  // namespace mutual_info::cuda
