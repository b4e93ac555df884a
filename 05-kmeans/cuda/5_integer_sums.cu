// Step 5: the sums are integers, which shared memory can add by itself.
//
// An atomic addition of a double in shared memory is a loop, which starts again whenever another thread was quicker.
// An atomic addition of a 32-bit integer is one instruction, which never fails. So each coordinate is multiplied by a
// large scale and rounded to a 64-bit integer (fixed_point.hpp), and that is added in two halves.
//
// Parent: 4_register_point.cu
// Still slow because: the lanes of a warp that have the same label still take turns at one address. See step 6.
#include <algorithm>
#include <array>
#include <cmath>

#include "cuda/job.hpp"
#include "cuda/scales.hpp"
#include "fixed_point.hpp"

namespace kmeans::cuda {
namespace {

// The only 64-bit integer that atomicAdd takes. Unsigned numbers wrap round, so negative ones add rightly too.
using Fixed = unsigned long long;

// atomicAdd returns what was there before. So the thread that makes the low half wrap round knows, and carries the one.
__device__ void add_in_halves(unsigned* low, unsigned* high, Fixed value) {
  const unsigned before = atomicAdd(low, static_cast<unsigned>(value));
  atomicAdd(high, static_cast<unsigned>((value + before) >> 32));
}

template <unsigned dims>
__global__ void assign_and_add(Shape shape, const float* points, const float* centroids, std::uint32_t* labels,
                               unsigned* changed, const float* scales, Fixed* sums, unsigned* counts) {
  extern __shared__ unsigned own_lows[];
  unsigned* own_highs = own_lows + shape.centroid_values();
  unsigned* own_counts = own_highs + shape.centroid_values();
  auto* near_centroids = reinterpret_cast<float*>(own_counts + shape.k);
  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) {
    near_centroids[value] = centroids[value];
  }
  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) {
    own_lows[value] = own_highs[value] = 0;
  }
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
      const unsigned place = label * dims + d;
      const auto fixed = static_cast<Fixed>(__float2ll_rn(point[d] * scales[d]));
      add_in_halves(&own_lows[place], &own_highs[place], fixed);
    }
  }
  // Nobody reads before all have added. This barrier also tells every thread whether any passed true.
  if (__syncthreads_or(has_changed) && threadIdx.x == 0) atomicOr(changed, 1U);

  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) {
    atomicAdd(&sums[value], Fixed{own_highs[value]} << 32 | own_lows[value]);
  }
  for (unsigned cluster = threadIdx.x; cluster < shape.k; cluster += blockDim.x) {
    atomicAdd(&counts[cluster], own_counts[cluster]);
  }
}

__global__ void move_centroids(Shape shape, const float* scales, const Fixed* sums, const unsigned* counts,
                               float* centroids) {
  const std::size_t value = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (value >= shape.centroid_values()) return;
  const unsigned count = counts[value / shape.dims];
  if (count > 0) centroids[value] = mean_of(static_cast<long long>(sums[value]), count, scales[value % shape.dims]);
}

}  // namespace

Plan integer_sums(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  require_few_dims(shape);
  const std::array<decltype(&assign_and_add<1>), most_register_dims> kernels{
      assign_and_add<1>, assign_and_add<2>, assign_and_add<3>, assign_and_add<4>,
      assign_and_add<5>, assign_and_add<6>, assign_and_add<7>, assign_and_add<8>};
  const auto kernel = kernels[shape.dims - 1];
  const std::size_t centroid_bytes = shape.centroid_values() * sizeof(float);
  const std::size_t sum_bytes = shape.centroid_values() * sizeof(Fixed) + shape.k * sizeof(unsigned);
  require_shared_memory(sum_bytes + centroid_bytes, gpu);
  const Scales scales(job, gpu);
  auto* sums = gpu.scratch<Fixed>(shape.centroid_values());
  auto* counts = gpu.scratch<unsigned>(shape.k);
  auto* changed = gpu.scratch<unsigned>(1);
  const unsigned threads = gpu.block_size();
  const unsigned point_blocks = std::min(gpu.blocks_for(shape.n, threads), gpu.resident_blocks(threads));
  const unsigned value_blocks = gpu.blocks_for(shape.centroid_values(), threads);

  const auto assign = [=] {
    CUDA_CHECK(cudaMemset(changed, 0, sizeof(unsigned)));
    CUDA_CHECK(cudaMemset(sums, 0, shape.centroid_values() * sizeof(Fixed)));
    CUDA_CHECK(cudaMemset(counts, 0, shape.k * sizeof(unsigned)));
    kernel<<<point_blocks, threads, sum_bytes + centroid_bytes>>>(shape, job.points, job.centroids, job.labels, changed,
                                                                  scales.of_columns, sums, counts);
    unsigned any = 0;
    CUDA_CHECK(cudaMemcpy(&any, changed, sizeof(any), cudaMemcpyDeviceToHost));
    return any != 0;
  };
  const auto update = [=] {
    move_centroids<<<value_blocks, threads>>>(shape, scales.of_columns, sums, counts, job.centroids);
  };
  return {[=] {
    CUDA_CHECK(cudaMemcpy(job.centroids, job.start, centroid_bytes, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaMemset(job.labels, 0, shape.n * sizeof(std::uint32_t)));
    scales.find();
    *job.iterations = run_lloyd(job.stopping, assign, update);
    scales.require_fine_enough();
  }};
}

}  // namespace kmeans::cuda
