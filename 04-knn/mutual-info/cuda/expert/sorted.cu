// Sort the rows, so that each meets only those near it. A row's part is in expert/sorted.hpp, and the sort is CUB's.
//
// Still slow because: a warp takes as long as its longest walk, and only one coordinate prunes the search. See tree.cu.
#if __has_include(<cub/device/device_merge_sort.cuh>)
#include <cub/device/device_merge_sort.cuh>
#endif

#include "../../../cuda/block_size.cuh"
#include "expert/sorted.hpp"
#include "methods.cuh"
#include "sums.cuh"

namespace mutual_info::cuda {
namespace {

// Here the rows of y are numbered from n on, so that one sort serves for both variables.
__global__ void make_keys(Task task, Keyed* keys) {
  const std::size_t i = thread_in_grid();
  if (i < std::size_t{2} * task.estimator.n) keys[i] = {key_of(task, i).score, static_cast<std::uint32_t>(i)};
}

struct XBeforeY {
  constexpr bool operator()(Keyed a, Keyed b) const {
    return (a.point < n) == (b.point < n) ? knn::is_nearer(a, b) : a.point < n;
  }

  std::uint32_t n;
};

// With no scratch memory, it does nothing but set `bytes` to what it needs.
#ifdef CUB_VERSION
void sort_keys(void* scratch, std::size_t& bytes, Keyed* keys, std::uint32_t n) {
  CUDA_CHECK(cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, 2 * n, XBeforeY{n}));
}
#else
void sort_keys(void* /*scratch*/, std::size_t& /*bytes*/, Keyed* /*keys*/, std::uint32_t /*n*/) {
  throw gpulab::Skip("the simulator needs Thrust and CUB for it; install libthrust-dev and libcub-dev");
}
#endif

__global__ void note_ranks(const Keyed* keys, std::uint32_t n, std::uint32_t* ranks) {
  const std::size_t place = thread_in_grid();
  if (place < std::size_t{2} * n) ranks[keys[place].point] = static_cast<std::uint32_t>(place < n ? place : place - n);
}

__global__ void arrange_rows(Task task, Batch batch, Orders orders) {
  if (thread_in_grid() < batch.slots(task.estimator)) arrange(task, batch, orders, thread_in_grid());
}

template <class AnyView, class List>
__global__ void add_terms(Task task, Batch batch, Orders orders) {
  const std::size_t slot = thread_in_grid();
  if (slot < batch.slots(task.estimator))
    add_term(task, batch, slot, term_by_sorting<AnyView, List>(task, batch, orders, slot));
}

}  // namespace

gpulab::Action plan_sorted(const Job& job, const Batch& first, Workspace& gpu) {
  const Estimator estimator = job.estimator;
  const auto kernel =
      choose_with_registers(estimator, []<class AnyView, class List>() { return &add_terms<AnyView, List>; });
  const Orders orders(estimator, first, gpu);
  auto* keys = gpu.scratch<Keyed>(std::size_t{2} * estimator.n);
  std::size_t bytes = 0;
  sort_keys(nullptr, bytes, keys, estimator.n);
  void* scratch = gpu.scratch<char>(bytes);
  const unsigned threads = knn::cuda::block_size_for(kernel, gpu, 128);
  const unsigned key_blocks = gpu.blocks_for(std::size_t{2} * estimator.n, threads);
  return [=, &gpu]() mutable {
    make_keys<<<key_blocks, threads>>>(job, keys);
    sort_keys(scratch, bytes, keys, estimator.n);
    note_ranks<<<key_blocks, threads>>>(keys, estimator.n, orders.ranks);

    clear_sums(job);
    for_each_batch(estimator, first, [&](const Batch& batch) {
      const unsigned blocks = gpu.blocks_for(batch.slots(estimator), threads);
      arrange_rows<<<blocks, threads>>>(job, batch, orders);
      kernel<<<blocks, threads>>>(job, batch, orders);
    });
  };
}

Plan sorted(const Job& job, Workspace& gpu) {
  gpu.avoid_most_work();
  return {plan_sorted(job, first_batch(job.estimator, gpu), gpu)};
}

}  // namespace mutual_info::cuda
