// Step 2: each block keeps the centroids, and sums of its own, in shared memory.
//
// This is the OpenMP step's idea. A block takes many points, and only its totals go to the global sums: one atomic for
// each sum and block, where step 1 has one for each coordinate of each point.
//
// Parent: 1_global_atomics.cu
// Still slow because: one kernel is busy searching while shared memory has time to spare, and then the other waits for
// its atomics in shared memory, with nothing to compute. See step 3.
#include <algorithm>

#include "cuda/job.hpp"

namespace kmeans::cuda {
namespace {

__global__ void assign_labels(Shape shape, const float* points, const float* centroids, std::uint32_t* labels,
                              unsigned* changed) {
  extern __shared__ float near_centroids[];
  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) {
    near_centroids[value] = centroids[value];
  }
  __syncthreads();  // every thread needs every centroid

  bool has_changed = false;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < shape.n; i += std::size_t{gridDim.x} * blockDim.x) {
    const std::uint32_t label = nearest_centroid(shape, points + i * shape.dims, near_centroids);
    if (label != labels[i]) {
      labels[i] = label;
      has_changed = true;
    }
  }
  // This barrier also tells every thread whether any passed true. So a block sends one atomic at most.
  if (__syncthreads_or(has_changed) && threadIdx.x == 0) atomicOr(changed, 1U);
}

__global__ void add_to_clusters(Shape shape, const float* points, const std::uint32_t* labels, double* sums,
                                unsigned* counts) {
  extern __shared__ double own_sums[];
  auto* own_counts = reinterpret_cast<unsigned*>(own_sums + shape.centroid_values());
  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) own_sums[value] = 0;
  for (unsigned cluster = threadIdx.x; cluster < shape.k; cluster += blockDim.x) own_counts[cluster] = 0;
  __syncthreads();  // nobody adds before all are zero

  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < shape.n; i += std::size_t{gridDim.x} * blockDim.x) {
    const std::uint32_t label = labels[i];
    atomicAdd(&own_counts[label], 1U);
    for (unsigned d = 0; d < shape.dims; ++d) {
      atomicAdd(&own_sums[label * shape.dims + d], double{points[i * shape.dims + d]});
    }
  }
  __syncthreads();  // nobody reads before all have added

  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) {
    atomicAdd(&sums[value], own_sums[value]);
  }
  for (unsigned cluster = threadIdx.x; cluster < shape.k; cluster += blockDim.x) {
    atomicAdd(&counts[cluster], own_counts[cluster]);
  }
}

__global__ void move_centroids(Shape shape, const double* sums, const unsigned* counts, float* centroids) {
  const std::size_t value = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (value >= shape.centroid_values()) return;
  const unsigned count = counts[value / shape.dims];
  if (count > 0) centroids[value] = static_cast<float>(sums[value] / count);
}

}  // namespace

Plan shared_sums(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const std::size_t centroid_bytes = shape.centroid_values() * sizeof(float);
  const std::size_t sum_bytes = shape.centroid_values() * sizeof(double) + shape.k * sizeof(unsigned);
  require_shared_memory(sum_bytes, gpu);
  auto* sums = gpu.scratch<double>(shape.centroid_values());
  auto* counts = gpu.scratch<unsigned>(shape.k);
  auto* changed = gpu.scratch<unsigned>(1);
  const unsigned threads = gpu.block_size();
  const unsigned point_blocks = std::min(gpu.blocks_for(shape.n, threads), gpu.resident_blocks(threads));
  const unsigned value_blocks = gpu.blocks_for(shape.centroid_values(), threads);

  const auto assign = [=] {
    CUDA_CHECK(cudaMemset(changed, 0, sizeof(unsigned)));
    assign_labels<<<point_blocks, threads, centroid_bytes>>>(shape, job.points, job.centroids, job.labels, changed);
    unsigned any = 0;
    CUDA_CHECK(cudaMemcpy(&any, changed, sizeof(any), cudaMemcpyDeviceToHost));
    return any != 0;
  };
  const auto update = [=] {
    CUDA_CHECK(cudaMemset(sums, 0, shape.centroid_values() * sizeof(double)));
    CUDA_CHECK(cudaMemset(counts, 0, shape.k * sizeof(unsigned)));
    add_to_clusters<<<point_blocks, threads, sum_bytes>>>(shape, job.points, job.labels, sums, counts);
    move_centroids<<<value_blocks, threads>>>(shape, sums, counts, job.centroids);
  };
  return {[=] {
    CUDA_CHECK(cudaMemcpy(job.centroids, job.start, centroid_bytes, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaMemset(job.labels, 0, shape.n * sizeof(std::uint32_t)));
    *job.iterations = run_lloyd(job.stopping, assign, update);
  }};
}

}  // namespace kmeans::cuda
