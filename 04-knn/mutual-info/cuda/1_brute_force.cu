// Step 1: a thread for each row of each chunk. A row's part is in brute_force.hpp.
//
// The surrogates are shuffled on the device and go through in the same launches. So a few thousand rows, which alone
// would leave most of a GPU idle, fill it. Only x and y go in, and little more than a sum for each chunk comes out.
//
// Still slow because: every row meets every other, twice. See step 2.
#include "../../cuda/block_size.cuh"
#include "brute_force.hpp"
#include "sums.cuh"

namespace mutual_info::cuda {
namespace {

__global__ void pair_rows(Task task, Batch batch) {
  const std::size_t slot = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (slot < batch.slots(task.estimator)) pair_up(task, batch, slot);
}

template <class AnyView, class List>
__global__ void add_terms(Task task, Batch batch) {
  const std::size_t slot = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (slot < batch.slots(task.estimator))
    add_term(task, batch, slot, term_by_brute_force<AnyView, List>(task, batch, slot));
}

}  // namespace

Plan brute_force(const Job& job, Workspace& gpu) {
  const Estimator estimator = job.estimator;
  const auto kernel =
      choose_with_registers(estimator, []<class AnyView, class List>() { return &add_terms<AnyView, List>; });
  const Batch first = allocate_batch(estimator, affordable_chunks(estimator), gpu_list_places(estimator), gpu);
  const unsigned threads = knn::cuda::block_size_for(kernel, gpu, 128);
  return {[=, &gpu] {
    clear_sums(job);
    for_each_batch(estimator, first, [&](const Batch& batch) {
      const unsigned blocks = gpu.blocks_for(batch.slots(estimator), threads);
      pair_rows<<<blocks, threads>>>(job, batch);
      kernel<<<blocks, threads>>>(job, batch);
    });
  }};
}

}  // namespace mutual_info::cuda
