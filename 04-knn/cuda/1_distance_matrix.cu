// Step 1: store every distance, then select.
//
// One kernel has a thread for each pair of a query and a point. The next has a thread for each query, which walks down
// its column of the matrix. A column and not a row, so that neighbouring threads read neighbouring floats.
//
// Still slow because: n * n floats go out to memory and come back, only to be used once. They also have to fit there.
#include "gpu_shapes.hpp"
#include "job.hpp"

namespace knn::cuda {
namespace {

__global__ void score_pairs(Task task, float* matrix) {
  const Search& search = task.search;
  const std::size_t pair = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t row = pair / search.query_count();
  const std::size_t query = pair % search.query_count();
  if (row >= search.chunk_points()) return;
  matrix[pair] = score(search.norm, task.query(query), task.point(search.candidates(query).first + row), search.dims);
}

template <class Collector>
__global__ void select_best(Task task, const float* matrix) {
  const Search& search = task.search;
  const std::size_t query = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (query >= search.query_count()) return;
  const Candidates candidates = search.candidates(query);
  Collector collector(task, query);
  for (std::uint32_t point = candidates.first; point < candidates.end; ++point) {
    collector.offer(point, matrix[std::size_t{point - candidates.first} * search.query_count() + query]);
  }
  collector.finish(task, query);
}

}  // namespace

Plan distance_matrix(const Job& job, Workspace& gpu) {
  const auto select = job.search.counts_only() ? select_best<Within> : select_best<Nearest<BestList>>;
  const std::size_t pairs = matrix_pairs(job.search, gpu);
  auto* matrix = gpu.scratch<float>(pairs);
  const unsigned threads = gpu.block_size();
  const unsigned pair_blocks = gpu.blocks_for(pairs, threads);
  const unsigned query_blocks = gpu.blocks_for(job.search.query_count(), threads);
  return {[=] {
    score_pairs<<<pair_blocks, threads>>>(job, matrix);
    select<<<query_blocks, threads>>>(job, matrix);
  }};
}

}  // namespace knn::cuda
