// Step 6: each lane of a warp has its own copy of the sums.
//
// The 32 lanes of a warp add at the same moment, and those with the same label must take turns. Here each sum has 32
// copies side by side, and lane j uses only copy j. So no two lanes share an address, or even a bank. The warps of a
// block still share the copies, so adding is still atomic. At the end, the block adds the copies up.
//
// Parent: 5_integer_sums.cu
// Still slow because: a thread has one point at a time, and loads every centroid again for it. See expert/fused.cu.
#include <algorithm>
#include <array>
#include <cmath>

#include "cuda/job.hpp"
#include "cuda/scales.hpp"
#include "fixed_point.hpp"

namespace kmeans::cuda {
namespace {

constexpr unsigned copies = 32;  // one for each lane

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
  unsigned* own_highs = own_lows + shape.centroid_values() * copies;
  unsigned* own_counts = own_highs + shape.centroid_values() * copies;
  auto* near_centroids = reinterpret_cast<float*>(own_counts + std::size_t{shape.k} * copies);
  const unsigned lane = threadIdx.x % copies;
  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) {
    near_centroids[value] = centroids[value];
  }
  for (unsigned place = threadIdx.x; place < shape.centroid_values() * copies; place += blockDim.x) {
    own_lows[place] = own_highs[place] = 0;
  }
  for (unsigned place = threadIdx.x; place < shape.k * copies; place += blockDim.x) own_counts[place] = 0;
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
    atomicAdd(&own_counts[label * copies + lane], 1U);
    for (unsigned d = 0; d < dims; ++d) {
      const unsigned place = (label * dims + d) * copies + lane;
      const auto fixed = static_cast<Fixed>(__float2ll_rn(point[d] * scales[d]));
      add_in_halves(&own_lows[place], &own_highs[place], fixed);
    }
  }
  // Nobody reads before all have added. This barrier also tells every thread whether any passed true.
  if (__syncthreads_or(has_changed) && threadIdx.x == 0) atomicOr(changed, 1U);

  // Each lane starts at its own copy and goes round, so that here too the lanes use different banks.
  for (unsigned value = threadIdx.x; value < shape.centroid_values(); value += blockDim.x) {
    Fixed sum = 0;
#pragma unroll 1  // 1 means do not unroll: written out, this loop would take so many registers that fewer blocks fit
    for (unsigned turn = 0; turn < copies; ++turn) {
      const unsigned place = value * copies + (lane + turn) % copies;
      sum += Fixed{own_highs[place]} << 32 | own_lows[place];
    }
    atomicAdd(&sums[value], sum);
  }
  for (unsigned cluster = threadIdx.x; cluster < shape.k; cluster += blockDim.x) {
    unsigned count = 0;
#pragma unroll 1
    for (unsigned turn = 0; turn < copies; ++turn) count += own_counts[cluster * copies + (lane + turn) % copies];
    atomicAdd(&counts[cluster], count);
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

Plan lane_sums(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  require_few_dims(shape);
  const std::array<decltype(&assign_and_add<1>), most_register_dims> kernels{
      assign_and_add<1>, assign_and_add<2>, assign_and_add<3>, assign_and_add<4>,
      assign_and_add<5>, assign_and_add<6>, assign_and_add<7>, assign_and_add<8>};
  const auto kernel = kernels[shape.dims - 1];
  const std::size_t centroid_bytes = shape.centroid_values() * sizeof(float);
  const std::size_t sum_bytes = (shape.centroid_values() * sizeof(Fixed) + shape.k * sizeof(unsigned)) * copies;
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
