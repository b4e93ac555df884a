// Step 4: the point is in registers.
//
// A register has no index, so an array can live in registers only if the compiler knows its size, and can write out
// every loop over it. Here the number of dimensions is a template parameter: the kernel is compiled once for each, and
// the host picks one. A point is then loaded once, and the loop over its coordinates, with its tests, disappears.
//
// Parent: 3_one_pass.cu
// Still slow because: shared memory cannot add doubles by itself, so atomicAdd tries a compare-and-swap again and
// again, while the lanes with one label spoil each other's tries. See step 5.
#include <algorithm>
#include <array>
#include <cmath>

#include "cuda/job.hpp"

namespace kmeans::cuda {
namespace {

template <unsigned dims>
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
    float point[dims];
    for (unsigned d = 0; d < dims; ++d) point[d] = points[i * dims + d];
    std::uint32_t label = 0;
    float least = INFINITY;
    for (std::uint32_t cluster = 0; cluster < shape.k; ++cluster) {
      float squared = 0;
      for (unsigned d = 0; d < dims; ++d) {
        const float gap = point[d] - near_centroids[cluster * dims + d];
        squared += gap * gap;
      }
      if (squared < least) {  // a tie goes to the lowest centroid
        least = squared;
        label = cluster;
      }
    }
    if (label != labels[i]) {
      labels[i] = label;
      has_changed = true;
    }
    atomicAdd(&own_counts[label], 1U);
    for (unsigned d = 0; d < dims; ++d) {
      atomicAdd(&own_sums[label * dims + d], double{point[d]});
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

Plan register_point(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  require_few_dims(shape);
  // Pointers to the eight compiled kernels. decltype(x) means "the type of x".
  const std::array<decltype(&assign_and_add<1>), most_register_dims> kernels{
      assign_and_add<1>, assign_and_add<2>, assign_and_add<3>, assign_and_add<4>,
      assign_and_add<5>, assign_and_add<6>, assign_and_add<7>, assign_and_add<8>};
  const auto kernel = kernels[shape.dims - 1];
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
    kernel<<<point_blocks, threads, sum_bytes + centroid_bytes>>>(shape, job.points, job.centroids, job.labels, changed,
                                                                  sums, counts);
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
