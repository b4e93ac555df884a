// Step 2: a thread for each query, with its best k in registers.
//
// Each score is used as soon as it is made, so there is no matrix, and the memory needed grows only with n. The list is
// RegisterList in lists.hpp; read that now. Past 16 neighbours it hands over to a heap in memory.
//
// Still slow because: each subtraction waits for two loads from global memory. See step 3.
#include "block_size.cuh"
#include "job.hpp"

namespace knn::cuda {
namespace {

template <Norm norm, class Collector>
__global__ void search_all(Task task) {
  const std::size_t query = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (query >= task.search.query_count()) return;
  const Candidates candidates = task.search.candidates(query);
  Collector collector(task, query);
  for (std::uint32_t point = candidates.first; point < candidates.end; ++point) {
    collector.offer(point, score(norm, task.query(query), task.point(point), task.search.dims));
  }
  collector.finish(task, query);
}

}  // namespace

Plan register_list(const Job& job, Workspace& gpu) {
  const auto kernel =
      choose_with_registers(job.search, []<Norm norm, class Collector>() { return &search_all<norm, Collector>; });
  const unsigned threads = block_size_for(kernel, gpu, 128);
  const unsigned blocks = gpu.blocks_for(job.search.query_count(), threads);
  return {[=] { kernel<<<blocks, threads>>>(job); }};
}

}  // namespace knn::cuda
