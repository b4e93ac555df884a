// Each chunk's sum of terms. A row's search is so much longer than one atomic addition that a tree would gain nothing.
#pragma once

#include "cuda/job.hpp"
#include "expert/batch.hpp"

namespace mutual_info::cuda {

__device__ inline std::size_t thread_in_grid() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

inline void clear_sums(const Task& task) {
  CUDA_CHECK(cudaMemsetAsync(task.sums, 0, task.estimator.chunks() * sizeof(std::uint64_t)));
}

__device__ inline void add_term(const Task& task, const Batch& batch, std::size_t slot, unsigned long long term) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&task.sums[batch.first_chunk + slot / task.estimator.n]), term);
}

}  // namespace mutual_info::cuda
