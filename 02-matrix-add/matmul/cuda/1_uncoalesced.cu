// Step 1: a thread for each cell of c, with x as the row. Each thread runs the inner loop of cpu/1_serial.cpp.
//
// Still slow because: the lanes of a warp are in 32 different rows of a, so each of their loads fetches 32 sectors. See
// step 2.
#include "job.hpp"

namespace matmul::cuda {
namespace {

__global__ void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner,
                         std::size_t cols) {
  const std::size_t row = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t col = std::size_t{blockIdx.y} * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (std::size_t k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * cols + col];
  c[row * cols + col] = sum;
}

}  // namespace

Plan uncoalesced(const Job& job, Workspace& gpu) {
  const BlockShape block(gpu.block_size());
  const dim3 threads(block.x, block.y);
  const dim3 blocks(blocks_in_x(job.rows, threads.x), blocks_in_y(job.cols, threads.y));
  if (block.x == 32) state_intensity(gpu, job, bytes_loaded_uncoalesced(job));
  return {[=] { multiply<<<blocks, threads>>>(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cuda
