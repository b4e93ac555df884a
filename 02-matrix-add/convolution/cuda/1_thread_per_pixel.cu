// Step 1: a thread for each pixel of the answer.
//
// As in lesson 02's step 3, x runs along a row, so a warp's loads of pixels are coalesced.
//
// Still slow because: each multiply-add needs a test for the edges, two addresses and two loads from global memory.
// See steps 2 and 3.
#include "job.hpp"
#include "overhang.hpp"
#include "tiling.hpp"

namespace convolution::cuda {
namespace {

__global__ void convolve(const float* in, float* out, const float* filter, Shape shape, unsigned tiles_across) {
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

Plan thread_per_pixel(const Job& job, Workspace& gpu) {
  skip_if_far_too_wide(job.shape, gpu);
  const Tiling tiling(job.shape, gpu.block_size());
  const dim3 threads(tiling.threads_x, tiling.threads_y);
  const Tiles tiles = tiling.tiles;
  return {[=] {
    for (const Job::Arrays& channel : job.channels) {
      convolve<<<tiles.count, threads>>>(channel.in, channel.out, job.filter, job.shape, tiles.across);
    }
  }};
}

}  // namespace convolution::cuda
