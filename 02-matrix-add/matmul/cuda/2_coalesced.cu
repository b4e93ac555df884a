// Step 2: the same, with x as the column. A warp now reads one number of a, and 32 neighbouring numbers of b.
//
// Still slow because: every multiplication needs two loads from global memory. See step 3.
//
// Parent: 1_uncoalesced.cu
#include "job.hpp"

namespace matmul::cuda {
namespace {

__global__ void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner,
                         std::size_t cols) {
  const std::size_t col = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t row = std::size_t{blockIdx.y} * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (std::size_t k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * cols + col];
  c[row * cols + col] = sum;
}

}  // namespace

Plan coalesced(const Job& job, Workspace& gpu) {
  const BlockShape block(gpu.block_size());
  const dim3 threads(block.x, block.y);
  const dim3 blocks(blocks_in_x(job.cols, threads.x), blocks_in_y(job.rows, threads.y));
  if (block.x == 32) state_intensity(gpu, job, bytes_loaded_coalesced(job));
  return {[=] { multiply<<<blocks, threads>>>(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cuda
