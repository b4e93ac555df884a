// Step 1: a thread for each point, which adds itself to its cluster's sums with atomics.
//
// The host runs the loop of lloyd.hpp, and reads one flag back on each iteration to learn whether to go on.
//
// Still slow because: all the threads queue for the same few addresses. See step 2.
#include "cuda/job.hpp"

namespace kmeans::cuda {
namespace {

__global__ void assign_labels(Shape shape, const float* points, const float* centroids, std::uint32_t* labels,
                              unsigned* changed) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= shape.n) return;
  const std::uint32_t label = nearest_centroid(shape, points + i * shape.dims, centroids);
  if (label != labels[i]) {
    labels[i] = label;
    atomicOr(changed, 1U);
  }
}

__global__ void add_to_clusters(Shape shape, const float* points, const std::uint32_t* labels, double* sums,
                                unsigned* counts) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= shape.n) return;
  const std::size_t label = labels[i];
  atomicAdd(&counts[label], 1U);
  for (std::size_t d = 0; d < shape.dims; ++d) {
    atomicAdd(&sums[label * shape.dims + d], double{points[i * shape.dims + d]});
  }
}

__global__ void move_centroids(Shape shape, const double* sums, const unsigned* counts, float* centroids) {
  const std::size_t value = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (value >= shape.centroid_values()) return;
  const unsigned count = counts[value / shape.dims];
  if (count > 0) centroids[value] = static_cast<float>(sums[value] / count);
}

}  // namespace

Plan global_atomics(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  auto* sums = gpu.scratch<double>(shape.centroid_values());
  auto* counts = gpu.scratch<unsigned>(shape.k);
  auto* changed = gpu.scratch<unsigned>(1);
  const unsigned threads = gpu.block_size();
  const unsigned point_blocks = gpu.blocks_for(shape.n, threads);
  const unsigned value_blocks = gpu.blocks_for(shape.centroid_values(), threads);

  const auto assign = [=] {
    CUDA_CHECK(cudaMemset(changed, 0, sizeof(unsigned)));
    assign_labels<<<point_blocks, threads>>>(shape, job.points, job.centroids, job.labels, changed);
    unsigned any = 0;
    CUDA_CHECK(cudaMemcpy(&any, changed, sizeof(any), cudaMemcpyDeviceToHost));
    return any != 0;
  };
  const auto update = [=] {
    CUDA_CHECK(cudaMemset(sums, 0, shape.centroid_values() * sizeof(double)));
    CUDA_CHECK(cudaMemset(counts, 0, shape.k * sizeof(unsigned)));
    add_to_clusters<<<point_blocks, threads>>>(shape, job.points, job.labels, sums, counts);
    move_centroids<<<value_blocks, threads>>>(shape, sums, counts, job.centroids);
  };
  return {[=] {
    CUDA_CHECK(cudaMemcpy(job.centroids, job.start, shape.centroid_values() * sizeof(float), cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaMemset(job.labels, 0, shape.n * sizeof(std::uint32_t)));
    *job.iterations = run_lloyd(job.stopping, assign, update);
  }};
}

}  // namespace kmeans::cuda
