// Step 1: store every distance, then select.
//
// One kernel has a thread for each pair of points. The next has a thread for each query, which walks down its column of
// the matrix. A column and not a row, so that neighbouring threads read neighbouring floats.
//
// Still slow because: n * n floats go out to memory and come back, only to be used once. They also have to fit there.
#include "job.hpp"

namespace knn::cuda {
namespace {

__global__ void score_pairs(Search search, const float* points, float* matrix) {
  const std::size_t pair = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t point = pair / search.n;
  const std::size_t query = pair % search.n;
  if (point < search.n) matrix[pair] = score(search, points, query, point);
}

__global__ void select_best(Search search, const float* matrix, std::uint32_t* neighbours, float* distances) {
  const std::size_t query = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (query >= search.n) return;
  BestList best{neighbours + query * search.k, distances + query * search.k, search.k};
  for (std::uint32_t point = 0; point < search.n; ++point) {
    if (point != query) best.offer(point, matrix[std::size_t{point} * search.n + query]);
  }
  if (search.norm == Norm::max) return;
  for (std::uint32_t rank = 0; rank < search.k; ++rank) best.scores[rank] = sqrtf(best.scores[rank]);
}

}  // namespace

Plan distance_matrix(const Job& job, Workspace& gpu) {
  const std::size_t pairs = std::size_t{job.search.n} * job.search.n;
  auto* matrix = gpu.scratch<float>(pairs);
  const unsigned threads = gpu.block_size();
  const unsigned pair_blocks = gpu.blocks_for(pairs, threads);
  const unsigned query_blocks = gpu.blocks_for(job.search.n, threads);
  return {[=] {
    score_pairs<<<pair_blocks, threads>>>(job.search, job.points, matrix);
    select_best<<<query_blocks, threads>>>(job.search, matrix, job.neighbours, job.distances);
  }};
}

}  // namespace knn::cuda
