// Step 5: fix the radius and the block's shape at compile time, so that the compiler can unroll every loop.
//
// A thread can then start all its loads for the tile before it waits for the first. In the sums no counters are left,
// each weight has a fixed address, and the window slides by giving the registers other names, which costs nothing. The
// price is a kernel for each radius.
//
// What remains: each load from shared memory brings only one float. See expert/register_tiles.cu.
//
// Parent: 4_several_pixels.cu
#include <array>

#include "cuda/check.hpp"
#include "job.hpp"
#include "tiling.hpp"

namespace convolution::cuda {
namespace {

constexpr unsigned pixels_per_thread = 8;
constexpr unsigned threads_x = 32;
constexpr unsigned threads_y = 8;
constexpr unsigned block_size = threads_x * threads_y;

__constant__ float filter[16384];  // 64 KiB, which is all the constant memory that a file may have

template <int radius>
__global__ void convolve_with(const float* in, float* out, Shape shape, unsigned tiles_across) {
  constexpr int side = 2 * radius + 1;
  const Index top = Index{blockIdx.x / tiles_across} * threads_y * pixels_per_thread;
  const Index left = Index{blockIdx.x % tiles_across} * threads_x;

  constexpr unsigned height = threads_y * pixels_per_thread + 2 * radius;
  constexpr unsigned width = threads_x + 2 * radius;
  constexpr unsigned turns = (height * width + block_size - 1) / block_size;
  __shared__ float tile[turns * block_size];  // a little too large, so that the last turn needs no test
#pragma unroll
  for (unsigned turn = 0; turn < turns; ++turn) {
    const unsigned i = turn * block_size + threadIdx.y * threads_x + threadIdx.x;
    const Index y = top + i / width - radius;
    const Index x = left + i % width - radius;
    const bool is_inside = y >= 0 && y < shape.rows && x >= 0 && x < shape.cols;
    tile[i] = is_inside ? in[y * shape.cols + x] : 0;
  }
  __syncthreads();  // each thread reads pixels that others have stored

  const unsigned first = threadIdx.y * pixels_per_thread;
  const Index row = top + first;
  const Index col = left + threadIdx.x;
  if (row >= shape.rows || col >= shape.cols) return;  // not earlier: these threads too had a part of the tile to load

  float sums[pixels_per_thread] = {};
#pragma unroll
  for (int dx = 0; dx < side; ++dx) {
    const unsigned start = first * width + threadIdx.x + dx;
    float window[pixels_per_thread];  // the first move puts these in their places
    for (unsigned p = 1; p < pixels_per_thread; ++p) window[p] = tile[start + (p - 1) * width];
#pragma unroll
    for (int dy = 0; dy < side; ++dy) {
      for (unsigned p = 1; p < pixels_per_thread; ++p) window[p - 1] = window[p];
      window[pixels_per_thread - 1] = tile[start + (dy + pixels_per_thread - 1) * width];
      const float weight = filter[dy * side + dx];
      for (unsigned p = 0; p < pixels_per_thread; ++p) sums[p] += weight * window[p];
    }
  }
  for (unsigned p = 0; p < pixels_per_thread; ++p) {
    if (row + p < shape.rows) out[(row + p) * shape.cols + col] = sums[p];
  }
}

constexpr std::array<decltype(&convolve_with<0>), greatest_unrolled_radius + 1> kernels{
    convolve_with<0>, convolve_with<1>, convolve_with<2>, convolve_with<3>,
    convolve_with<4>, convolve_with<5>, convolve_with<6>, convolve_with<7>};

}  // namespace

Plan unrolled(const Job& job, Workspace& /*gpu*/) {
  const auto convolve = kernels[require_unrolled_radius(job.shape)];
  const std::size_t filter_bytes = job.shape.weights() * sizeof(float);
  const dim3 threads(threads_x, threads_y);
  const Tiles tiles = Tiling(job.shape, block_size, pixels_per_thread).tiles;
  return {[=] {
    CUDA_CHECK(cudaMemcpyToSymbolAsync(filter, job.filter, filter_bytes, 0, cudaMemcpyDeviceToDevice));
    for (const Job::Arrays& channel : job.channels) {
      convolve<<<tiles.count, threads>>>(channel.in, channel.out, job.shape, tiles.across);
    }
  }};
}

}  // namespace convolution::cuda
