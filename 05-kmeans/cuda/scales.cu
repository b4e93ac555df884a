#include "cuda/scales.hpp"

#include <algorithm>

#include "checking/rounding.hpp"
#include "fixed_point.hpp"

namespace kmeans::cuda {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned at_once = 8;  // loads in flight, for each thread

// Finds each column's reach. Given `scales`, it finds how far a value can lie from its fixed-point form instead.
//
// The stride is a whole number of rows, so each thread stays in one column. Floats that are not negative have the same
// order as their bits, so the integers' atomicMax serves.
__global__ void measure_columns(Shape shape, const float* __restrict__ points, const float* scales, unsigned* reach) {
  __shared__ unsigned own_reach[threads];
  own_reach[threadIdx.x] = 0;
  __syncthreads();  // nobody raises one before all are zero

  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * threads / shape.dims * shape.dims;
  const std::size_t end = thread < stride ? std::size_t{shape.n} * shape.dims : 0;
  const std::size_t column = thread % shape.dims;
  const float first = points[column];
  const float scale = scales == nullptr ? 1 : scales[column];
  const float step = 1 / scale;
  float farthest = 0;
  for (std::size_t i = thread; i < end; i += at_once * stride) {
    float values[at_once];
    for (unsigned m = 0; m < at_once; ++m) values[m] = i + m * stride < end ? points[i + m * stride] : first;
    for (const float value : values) {
      farthest = fmaxf(farthest, fabsf(value - (scales == nullptr ? first : rintf(value * scale) * step)));
    }
  }
  // This is the place of the block's first thread in this column.
  atomicMax(&own_reach[threadIdx.x % shape.dims], __float_as_uint(farthest));
  __syncthreads();  // nobody reads before all have raised theirs

  if (threadIdx.x < shape.dims) atomicMax(&reach[column], own_reach[threadIdx.x]);
}

__global__ void choose_scales(Shape shape, const float* points, int bits, const float* reach, float* scales) {
  const std::size_t d = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (d >= shape.dims) return;
  int exponent = 0;
  frexpf(fabsf(points[d]) + reach[d], &exponent);  // no value of this column is above 2^exponent
  scales[d] = ldexpf(1, min(bits - exponent, int{greatest_scale_exponent}));
}

template <class T>
void copy_to_host(std::span<T> to, const T* from, cudaStream_t stream) {
  CUDA_CHECK(cudaMemcpyAsync(to.data(), from, to.size_bytes(), cudaMemcpyDeviceToHost, stream));
}

}  // namespace

Scales::Scales(const Job& job, Workspace& gpu)
    : of_columns(gpu.scratch<float>(job.shape.dims)),
      reach(gpu.scratch<float>(job.shape.dims)),
      job_(job),
      reach_blocks_(std::min(gpu.blocks_for(job.host_points->size(), at_once * threads), gpu.resident_blocks(threads))),
      column_blocks_(gpu.blocks_for(job.shape.dims, threads)),
      on_host_(gpulab::cuda::make_pinned_memory((job.shape.dims + job.shape.centroid_values()) * sizeof(float))) {}

void Scales::zero_reach(cudaStream_t stream) const {
  CUDA_CHECK(cudaMemsetAsync(reach, 0, job_.shape.dims * sizeof(float), stream));
}

void Scales::measure(const float* scales, cudaStream_t stream) const {
  const unsigned blocks = std::max(reach_blocks_, column_blocks_);
  measure_columns<<<blocks, threads, 0, stream>>>(job_.shape, job_.points, scales, reinterpret_cast<unsigned*>(reach));
}

void Scales::choose(cudaStream_t stream) const {
  const int bits = fixed_point_bits(job_.shape);
  choose_scales<<<column_blocks_, threads, 0, stream>>>(job_.shape, job_.points, bits, reach, of_columns);
}

void Scales::find(cudaStream_t stream) const {
  zero_reach(stream);
  measure_reach(stream);
  choose(stream);
}

void Scales::require_fine_enough(cudaStream_t stream) const {
  const std::span<float> scales(static_cast<float*>(on_host_.get()), job_.shape.dims);
  const std::span<float> centroids(scales.data() + scales.size(), job_.shape.centroid_values());
  copy_to_host(scales, of_columns, stream);
  copy_to_host(centroids, job_.centroids, stream);
  CUDA_CHECK(cudaStreamSynchronize(stream));
  const auto read_labels = [&](std::size_t first, std::span<std::uint32_t> labels) {
    copy_to_host(labels, job_.labels + first, stream);
    CUDA_CHECK(cudaStreamSynchronize(stream));
  };
  const auto measure_losses = [&](std::span<float> losses) {
    zero_reach(stream);  // the run has no more use for it
    measure(of_columns, stream);
    copy_to_host(losses, reach, stream);
    CUDA_CHECK(cudaStreamSynchronize(stream));
  };
  require_harmless_rounding(job_.shape, *job_.host_points, {scales, centroids, read_labels, measure_losses});
}

}  // namespace kmeans::cuda
