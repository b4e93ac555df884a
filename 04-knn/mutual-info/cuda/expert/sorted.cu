// Sort the rows, so that each meets only those near it. A row's part is in expert/sorted.hpp, and the sort is CUB's.
//
// Still slow because: a warp takes as long as its longest walk, and only one coordinate prunes the search. See tree.cu.
#include <cub/device/device_radix_sort.cuh>

#include "../../../cuda/block_size.cuh"
#include "expert/sorted.hpp"
#include "methods.cuh"
#include "sums.cuh"

namespace mutual_info::cuda {
namespace {

// The first coordinates and their rows: those of x, and then those of y.
struct Keys {
  Keys(std::uint32_t n, Workspace& gpu)
      : coordinates(gpu.scratch<float>(std::size_t{2} * n)), rows(gpu.scratch<std::uint32_t>(std::size_t{2} * n)) {}

  float* coordinates;
  std::uint32_t* rows;
};

__global__ void make_keys(Task task, Keys keys) {
  if (thread_in_grid() >= std::size_t{2} * task.estimator.n) return;
  const Keyed key = key_of(task, thread_in_grid());
  keys.coordinates[thread_in_grid()] = key.score;
  keys.rows[thread_in_grid()] = key.point;
}

// With no scratch memory, CUB does nothing but set `bytes` to what it needs.
void sort_keys(void* scratch, std::size_t& bytes, const Keys& from, const Keys& to, std::uint32_t n) {
  for (const std::uint32_t first : {0U, n}) {
    CUDA_CHECK(cub::DeviceRadixSort::SortPairs(scratch, bytes, from.coordinates + first, to.coordinates + first,
                                               from.rows + first, to.rows + first, static_cast<int>(n)));
  }
}

__global__ void note_ranks(Keys in_order, std::uint32_t n, std::uint32_t* ranks) {
  if (thread_in_grid() >= std::size_t{2} * n) return;
  const std::uint32_t first = thread_in_grid() < n ? 0 : n;
  ranks[first + in_order.rows[thread_in_grid()]] = static_cast<std::uint32_t>(thread_in_grid() - first);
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
  const Keys keys(estimator.n, gpu);
  const Keys in_order(estimator.n, gpu);
  std::size_t bytes = 0;
  sort_keys(nullptr, bytes, keys, in_order, estimator.n);
  void* scratch = gpu.scratch<char>(bytes);
  const unsigned threads = knn::cuda::block_size_for(kernel, gpu, 128);
  const unsigned key_blocks = gpu.blocks_for(std::size_t{2} * estimator.n, threads);
  return [=, &gpu]() mutable {
    make_keys<<<key_blocks, threads>>>(job, keys);
    sort_keys(scratch, bytes, keys, in_order, estimator.n);
    note_ranks<<<key_blocks, threads>>>(in_order, estimator.n, orders.ranks);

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
