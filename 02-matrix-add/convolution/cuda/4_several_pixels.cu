// Step 4: each thread computes several pixels, one below another.
//
// It keeps a window of pixels in registers, and slides that down a column. Each move loads one new pixel and one
// weight, and those serve all the thread's sums. The tile is also taller, so less of it is halo.
//
// Still slow because: the tile is filled one load after another, and counting the loops and moving the window take
// many instructions. See step 5.
//
// Parent: 3_halo_tile.cu
#include "cuda/check.hpp"
#include "job.hpp"
#include "tiling.hpp"

namespace convolution::cuda {
namespace {

constexpr unsigned pixels_per_thread = 8;

__constant__ float filter[16384];  // 64 KiB, which is all the constant memory that a file may have

__global__ void convolve(const float* in, float* out, Shape shape, unsigned tiles_across) {
  extern __shared__ float tile[];  // the launch gives its size
  const int radius = shape.radius;
  const int side = 2 * radius + 1;
  const Index top = Index{blockIdx.x / tiles_across} * blockDim.y * pixels_per_thread;
  const Index left = Index{blockIdx.x % tiles_across} * blockDim.x;

  const unsigned height = blockDim.y * pixels_per_thread + 2 * radius;
  const unsigned width = blockDim.x + 2 * radius;
  for (unsigned i = threadIdx.y; i < height; i += blockDim.y) {
    for (unsigned j = threadIdx.x; j < width; j += blockDim.x) {
      const Index y = top + i - radius;
      const Index x = left + j - radius;
      const bool is_inside = y >= 0 && y < shape.rows && x >= 0 && x < shape.cols;
      tile[i * width + j] = is_inside ? in[y * shape.cols + x] : 0;
    }
  }
  __syncthreads();  // each thread reads pixels that others have stored

  const unsigned first = threadIdx.y * pixels_per_thread;
  const Index row = top + first;
  const Index col = left + threadIdx.x;
  if (row >= shape.rows || col >= shape.cols) return;  // not earlier: these threads too had a part of the tile to load

  float sums[pixels_per_thread] = {};
  for (int dx = 0; dx < side; ++dx) {
    const unsigned start = first * width + threadIdx.x + dx;
    float window[pixels_per_thread];  // the first move puts these in their places
    for (unsigned p = 1; p < pixels_per_thread; ++p) window[p] = tile[start + (p - 1) * width];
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

}  // namespace

Plan several_pixels(const Job& job, Workspace& gpu) {
  const std::size_t filter_bytes = job.shape.weights() * sizeof(float);
  require_fit("the filter", filter_bytes, "constant", sizeof(filter));
  const Tiling tiling(job.shape, gpu.block_size(), pixels_per_thread);
  const std::size_t tile_bytes = tiling.bytes_with_halo;
  require_fit("the tile with its halo", tile_bytes, "shared", gpu.properties().sharedMemPerBlock);
  const dim3 threads(tiling.threads_x, tiling.threads_y);
  const Tiles tiles = tiling.tiles;
  return {[=] {
    CUDA_CHECK(cudaMemcpyToSymbolAsync(filter, job.filter, filter_bytes, 0, cudaMemcpyDeviceToDevice));
    for (const Job::Arrays& channel : job.channels) {
      convolve<<<tiles.count, threads, tile_bytes>>>(channel.in, channel.out, job.shape, tiles.across);
    }
  }};
}

}  // namespace convolution::cuda
