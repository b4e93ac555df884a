// Tests 1 and 2 of checking/rounding.hpp on the device. With many long centroids, the host would take as long over them
// as the device takes for an iteration. This can only pass a run: the host still judges any that it leaves in doubt.
#pragma once

#include "checking/rounding.hpp"
#include "device_loop.cuh"

namespace kmeans::cuda {

// The first and the last point of a cluster, among those that were looked at. Both are kept so that atomicMax serves,
// and are zero for none.
struct Members {
  unsigned first_from_end;
  unsigned past_last;
};

inline constexpr unsigned member_threads = 1024;

// A few blocks, each of which first gathers what it finds of the clusters that fit in its shared memory.
static __global__ void __launch_bounds__(member_threads)
    find_members(Shape shape, std::size_t stride, const std::uint32_t* __restrict__ labels, Members* members) {
  constexpr std::uint32_t most_own = 4096;
  __shared__ Members own[most_own];
  const std::uint32_t own_count = min(shape.k, most_own);
  const auto raise = [](Members& known, Members found) {
    atomicMax(&known.first_from_end, found.first_from_end);
    atomicMax(&known.past_last, found.past_last);
  };
  for (std::uint32_t cluster = threadIdx.x; cluster < own_count; cluster += member_threads) own[cluster] = {};
  __syncthreads();  // nobody raises one before all are zero
#pragma unroll 4
  for (std::size_t i = thread_index() * stride; i < shape.n; i += stride * gridDim.x * member_threads) {
    const std::uint32_t label = labels[i];
    const Members found{static_cast<unsigned>(shape.n - i), static_cast<unsigned>(i + 1)};
    label < own_count ? raise(own[label], found) : raise(members[label], found);
  }
  __syncthreads();  // nobody reads before all have raised theirs
  for (std::uint32_t cluster = threadIdx.x; cluster < own_count; cluster += member_threads)
    raise(members[cluster], own[cluster]);
}

inline constexpr unsigned width_threads = 128;

// A block for each cluster. Two points a distance r apart give a cluster a squared width of at least r^2 / (2 n).
// Asking for twice that allows for rounding.
static __global__ void test_widths(Shape shape, const float* points, const float* centroids, const float* scales,
                                   const Members* members, unsigned* has_doubt) {
  const Members two = members[blockIdx.x];
  const float* centroid = centroids + std::size_t{blockIdx.x} * shape.dims;
  const float* first = points + std::size_t{two.past_last > 0 ? shape.n - two.first_from_end : 0} * shape.dims;
  const float* last = points + std::size_t{two.past_last > 0 ? two.past_last - 1 : 0} * shape.dims;
  float loss = 0;      // the most that a coordinate can lose, if it is so near zero that float32 is finer
  float distance = 0;  // in the column where it is greatest, which is no more than r
  for (std::uint32_t d = threadIdx.x; d < shape.dims; d += width_threads) {
    distance = fmaxf(distance, fabsf(first[d] - last[d]));
    const float half_step = 0.5F / scales[d];
    loss = fmaxf(loss, fabsf(centroid[d]) * 0x1p-24F <= half_step ? half_step : 0);
  }
  __shared__ float greatest_loss;
  if (threadIdx.x == 0) greatest_loss = 0;
  __syncthreads();  // nobody raises it before it is zero
  if (loss > 0) raise_to(&greatest_loss, loss);
  __syncthreads();  // nobody reads it before all have raised it
  const bool is_wide = distance >= 2 * sqrtf(static_cast<float>(shape.n)) * greatest_loss / harmless_share;
  if (__syncthreads_or(is_wide) == 0 && threadIdx.x == 0) atomicOr(has_doubt, 1U);
}

// Returns what ends a run, in the place of Scales::require_fine_enough().
inline gpulab::Action plan_test_of_rounding(const Job& job, Workspace& gpu, const DeviceLoop& loop) {
  constexpr std::size_t few_values = 2048;
  constexpr std::size_t samples_a_cluster = 512;
  const Shape shape = job.shape;
  auto test_on_host = [loop] { loop.scales.require_fine_enough(loop.stream); };
  if (shape.centroid_values() <= few_values) return test_on_host;

  auto* members = gpu.scratch<Members>(shape.k);
  auto* has_doubt = gpu.scratch<unsigned>(1);
  const std::shared_ptr<void> on_host = gpulab::cuda::make_pinned_memory(sizeof(unsigned));
  const std::size_t stride = gpulab::divide_up(shape.n, samples_a_cluster * shape.k);
  const unsigned member_blocks = std::min(gpu.blocks_for(shape.n / stride, 4 * member_threads), 32U);
  const gpulab::Action launch = record(loop.stream, [&](cudaStream_t stream) {
    zero(members, shape.k, stream);
    zero(has_doubt, 1, stream);
    find_members<<<member_blocks, member_threads, 0, stream>>>(shape, stride, job.labels, members);
    test_widths<<<shape.k, width_threads, 0, stream>>>(shape, job.points, job.centroids, loop.scales.of_columns,
                                                       members, has_doubt);
    copy(static_cast<unsigned*>(on_host.get()), has_doubt, 1, stream);
  });
  return [=, stream = loop.stream] {
    launch();
    CUDA_CHECK(cudaStreamSynchronize(stream));
    if (*static_cast<unsigned*>(on_host.get()) != 0) test_on_host();
  };
}

}  // namespace kmeans::cuda
