// Step 3: a block first copies all the pixels that it needs into shared memory.
//
// Those are its own tile, and a border as wide as the radius, which is called the halo. What lies outside the picture
// is stored as 0, so the sum needs no tests.
//
// Still slow because: each multiply-add loads a pixel from shared memory, and a weight. See step 4.
//
// Parent: 2_constant_filter.cu
#include "cuda/check.hpp"
#include "job.hpp"
#include "tiling.hpp"

namespace convolution::cuda {
namespace {

__constant__ float filter[16384];  // 64 KiB, which is all the constant memory that a file may have

__global__ void convolve(const float* in, float* out, Shape shape, unsigned tiles_across) {
  extern __shared__ float tile[];  // the launch gives its size
  const int radius = shape.radius;
  const int side = 2 * radius + 1;
  const Index top = Index{blockIdx.x / tiles_across} * blockDim.y;
  const Index left = Index{blockIdx.x % tiles_across} * blockDim.x;

  const unsigned height = blockDim.y + 2 * radius;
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

  const Index row = top + threadIdx.y;
  const Index col = left + threadIdx.x;
  if (row >= shape.rows || col >= shape.cols) return;  // not earlier: these threads too had a part of the tile to load

  float sum = 0;
  for (int dy = 0; dy < side; ++dy) {
    for (int dx = 0; dx < side; ++dx) {
      sum += filter[dy * side + dx] * tile[(threadIdx.y + dy) * width + threadIdx.x + dx];
    }
  }
  out[row * shape.cols + col] = sum;
}

}  // namespace

Plan halo_tile(const Job& job, Workspace& gpu) {
  const std::size_t filter_bytes = job.shape.weights() * sizeof(float);
  require_fit("the filter", filter_bytes, "constant", sizeof(filter));
  const Tiling tiling(job.shape, gpu.block_size());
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
