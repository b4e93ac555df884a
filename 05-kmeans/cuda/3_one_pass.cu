// Step 3: assign a point and add it to its cluster in one pass.
//
// Step 2 has one kernel write every label, and another read it back, with the point. Here the two kernels are one,
// which is called fusion. A thread adds its point while it still has the label in a register and the point in the
// cache. So the points come from global memory once an iteration. More importantly, some warps can now search while
// others wait for their atomics.
//
// Parent: 2_shared_sums.cu
// Still slow because: the search is a loop over any number of dimensions, which loads the point again for every
// centroid. See step 4.
#include <algorithm>

#include "cuda/job.hpp"

namespace kmeans::cuda {
namespace {

__global__ void assign_and_add(Shape shape, const float* points, const float* centroids, std::uint32_t* labels,
                               unsigned* changed, double* sums, unsigned* counts) {
  extern __shared__ double own_sums[];
  auto* own_counts = reinterpret_cast<unsigned*>(own_sums + shape.centroid_values());
  auto* near_centroids = reinterpret_cast<float*>(own_counts + shape.k);
  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) {
    near_centroids[value] = centroids[value];
  }
  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) own_sums[value] = 0;
  for (unsigned cluster = threadIdx.x; cluster < shape.k; cluster += blockDim.x) own_counts[cluster] = 0;
  __syncthreads();  // every thread needs every centroid, and nobody adds before all sums are zero

  bool has_changed = false;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < shape.n; i += std::size_t{gridDim.x} * blockDim.x) {
    const std::uint32_t label = nearest_centroid(shape, points + i * shape.dims, near_centroids);
    if (label != labels[i]) {
      labels[i] = label;
      has_changed = true;
    }
    atomicAdd(&own_counts[label], 1U);
    for (unsigned d = 0; d < shape.dims; ++d) {
      atomicAdd(&own_sums[label * shape.dims + d], double{points[i * shape.dims + d]});
    }
  }
  // Nobody reads before all have added. This barrier also tells every thread whether any passed true.
  if (__syncthreads_or(has_changed) && threadIdx.x == 0) atomicOr(changed, 1U);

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

Plan one_pass(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const std::size_t centroid_bytes = shape.centroid_values() * sizeof(float);
  const std::size_t sum_bytes = shape.centroid_values() * sizeof(double) + shape.k * sizeof(unsigned);
  require_shared_memory(sum_bytes + centroid_bytes, gpu);
  auto* sums = gpu.scratch<double>(shape.centroid_values());
  auto* counts = gpu.scratch<unsigned>(shape.k);
  auto* changed = gpu.scratch<unsigned>(1);
  const unsigned threads = gpu.block_size();
  const unsigned point_blocks = std::min(gpu.blocks_for(shape.n, threads), gpu.resident_blocks(threads));
  const unsigned value_blocks = gpu.blocks_for(shape.centroid_values(), threads);

  const auto assign = [=] {
    CUDA_CHECK(cudaMemset(changed, 0, sizeof(unsigned)));
    CUDA_CHECK(cudaMemset(sums, 0, shape.centroid_values() * sizeof(double)));
    CUDA_CHECK(cudaMemset(counts, 0, shape.k * sizeof(unsigned)));
    assign_and_add<<<point_blocks, threads, sum_bytes + centroid_bytes>>>(shape, job.points, job.centroids, job.labels,
                                                                          changed, sums, counts);
    unsigned any = 0;
    CUDA_CHECK(cudaMemcpy(&any, changed, sizeof(any), cudaMemcpyDeviceToHost));
    return any != 0;
  };
  const auto update = [=] { move_centroids<<<value_blocks, threads>>>(shape, sums, counts, job.centroids); };
  return {[=] {
    CUDA_CHECK(cudaMemcpy(job.centroids, job.start, centroid_bytes, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaMemset(job.labels, 0, shape.n * sizeof(std::uint32_t)));
    *job.iterations = run_lloyd(job.stopping, assign, update);
  }};
}

}  // namespace kmeans::cuda
