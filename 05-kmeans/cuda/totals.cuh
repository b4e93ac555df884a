// Every cluster's sums and count in global memory, in the fixed point of fixed_point.hpp.
#pragma once

#include <algorithm>

#include "fixed_point.hpp"
#include "job.hpp"

namespace kmeans::cuda {

using gpulab::cuda::warp_size;

// From step 3 on, the kernels count on blocks of this size.
inline constexpr unsigned threads = 256;
inline constexpr unsigned all_lanes = 0xFFFFFFFF;

inline __device__ unsigned lane() { return threadIdx.x % warp_size; }
inline __device__ std::size_t thread_index() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// Floats that are not negative have the same order as their bits.
inline __device__ void raise_to(float* greatest, float value) {
  atomicMax(reinterpret_cast<unsigned*>(greatest), __float_as_uint(value));
}

// The only 64-bit integer that atomicAdd takes. Unsigned numbers wrap round, so negative ones add rightly too.
using Fixed = unsigned long long;

inline __device__ Fixed to_fixed(float value, float scale) { return static_cast<Fixed>(__float2ll_rn(value * scale)); }

// Shared memory adds only 32 bits by itself. Whoever makes the low half wrap round carries the one.
inline __device__ void add_in_halves(unsigned* halves, Fixed value) {
  const unsigned before = atomicAdd(&halves[0], static_cast<unsigned>(value));
  atomicAdd(&halves[1], static_cast<unsigned>((value + before) >> 32));
}

struct Totals {
  Totals(const Job& job, Workspace& gpu)
      : reach(gpu.scratch<float>(job.shape.dims)),
        scales(gpu.scratch<float>(job.shape.dims)),
        sums(gpu.scratch<Fixed>(job.shape.centroid_values())),
        counts(gpu.scratch<unsigned>(job.shape.k)) {
    if (!job.problem->why_no_fixed_point.empty()) throw gpulab::Skip(job.problem->why_no_fixed_point);
  }

  // One coordinate of one centroid. An empty cluster's stays.
  __device__ void move_centroid(Shape shape, std::size_t value, float* centroids) const {
    const unsigned count = counts[value / shape.dims];
    if (count > 0)
      centroids[value] = mean_of(static_cast<std::int64_t>(sums[value]), count, scales[value % shape.dims]);
  }

  float* reach;   // of each column: how far its farthest value lies from its first
  float* scales;  // of each column
  Fixed* sums;
  unsigned* counts;
};

// The stride is a whole number of rows, so each thread stays in one column.
static __global__ void measure_reach(Shape shape, const float* __restrict__ points, float* reach) {
  __shared__ float own_reach[threads];
  own_reach[threadIdx.x] = 0;
  __syncthreads();

  const std::size_t stride = std::size_t{gridDim.x} * threads / shape.dims * shape.dims;
  const std::size_t end = thread_index() < stride ? std::size_t{shape.n} * shape.dims : 0;
  const std::size_t column = thread_index() % shape.dims;
  const float first = points[column];
  float farthest = 0;
  constexpr unsigned at_once = 8;  // loads in flight, for each thread
  for (std::size_t i = thread_index(); i < end; i += at_once * stride) {
    float values[at_once];
    for (unsigned m = 0; m < at_once; ++m) values[m] = i + m * stride < end ? points[i + m * stride] : first;
    for (const float value : values) farthest = fmaxf(farthest, fabsf(value - first));
  }
  raise_to(&own_reach[threadIdx.x % shape.dims], farthest);  // the place of the block's first thread in this column
  __syncthreads();

  if (threadIdx.x < shape.dims) raise_to(&reach[column], own_reach[threadIdx.x]);
}

static __global__ void choose_scales(Shape shape, const float* points, int bits, Totals totals) {
  const std::size_t d = thread_index();
  if (d >= shape.dims) return;
  int exponent = 0;
  frexpf(fabsf(points[d]) + totals.reach[d], &exponent);  // no value of this column is above 2^exponent
  totals.scales[d] = ldexpf(1, min(bits - exponent, int{greatest_scale_exponent}));
}

template <class T>
void zero(T* array, std::size_t count, cudaStream_t stream) {
  CUDA_CHECK(cudaMemsetAsync(array, 0, count * sizeof(T), stream));
}

template <class T>
void copy(T* to, const T* from, std::size_t count, cudaStream_t stream) {
  CUDA_CHECK(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
}

inline void launch_measure_reach(const Job& job, const Workspace& gpu, const Totals& totals, cudaStream_t stream) {
  const Shape shape = job.shape;
  const unsigned useful = std::min(gpu.blocks_for(gpulab::divide_up(std::size_t{shape.n} * shape.dims, 8), threads),
                                   gpu.resident_blocks(threads));
  const unsigned blocks = std::max(useful, gpu.blocks_for(shape.dims, threads));
  measure_reach<<<blocks, threads, 0, stream>>>(shape, job.points, totals.reach);
}

inline void launch_choose_scales(const Job& job, const Workspace& gpu, const Totals& totals, cudaStream_t stream) {
  const unsigned blocks = gpu.blocks_for(job.shape.dims, threads);
  choose_scales<<<blocks, threads, 0, stream>>>(job.shape, job.points, fixed_point_bits(job.shape), totals);
}

// It reads the points once more, but only once a run.
inline void find_scales(const Job& job, const Workspace& gpu, const Totals& totals, cudaStream_t stream) {
  zero(totals.reach, job.shape.dims, stream);
  launch_measure_reach(job, gpu, totals, stream);
  launch_choose_scales(job, gpu, totals, stream);
}

}  // namespace kmeans::cuda
