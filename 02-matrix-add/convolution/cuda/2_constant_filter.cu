// Step 2: keep the filter in constant memory.
//
// All the lanes of a warp want the same weight at the same moment. Constant memory has a cache of its own that is made
// for just that, so the weights no longer queue with the pixels.
//
// Still slow because: each multiply-add still needs a test for the edges, an address and a load. See step 3.
//
// Parent: 1_thread_per_pixel.cu
#include "cuda/check.hpp"
#include "job.hpp"
#include "tiling.hpp"

namespace convolution::cuda {
namespace {

__constant__ float filter[16384];  // 64 KiB, which is all the constant memory that a file may have

__global__ void convolve(const float* in, float* out, Shape shape, unsigned tiles_across) {
  const int radius = shape.radius;
  const int side = 2 * radius + 1;
  const Index top = Index{blockIdx.x / tiles_across} * blockDim.y;
  const Index left = Index{blockIdx.x % tiles_across} * blockDim.x;
  const Index row = top + threadIdx.y;
  const Index col = left + threadIdx.x;
  if (row >= shape.rows || col >= shape.cols) return;

  float sum = 0;
  for (int dy = 0; dy < side; ++dy) {
    const Index y = row + dy - radius;
    if (y < 0 || y >= shape.rows) continue;
    for (int dx = 0; dx < side; ++dx) {
      const Index x = col + dx - radius;
      if (x >= 0 && x < shape.cols) sum += filter[dy * side + dx] * in[y * shape.cols + x];
    }
  }
  out[row * shape.cols + col] = sum;
}

}  // namespace

Plan constant_filter(const Job& job, Workspace& gpu) {
  const std::size_t filter_bytes = job.shape.weights() * sizeof(float);
  require_fit("the filter", filter_bytes, "constant", sizeof(filter));
  const Tiling tiling(job.shape, gpu.block_size());
  const dim3 threads(tiling.threads_x, tiling.threads_y);
  const Tiles tiles = tiling.tiles;
  return {[=] {
    CUDA_CHECK(cudaMemcpyToSymbolAsync(filter, job.filter, filter_bytes, 0, cudaMemcpyDeviceToDevice));
    for (const Job::Arrays& channel : job.channels) {
      convolve<<<tiles.count, threads>>>(channel.in, channel.out, job.shape, tiles.across);
    }
  }};
}

}  // namespace convolution::cuda
