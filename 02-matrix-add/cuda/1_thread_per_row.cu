// Step 1: a thread for each row, as the CPU gives each core its rows.
//
// Still slow because: a few thousand rows are far too few threads for a GPU, and at any moment the 32 threads of a warp
// are in 32 different rows. See step 2.
#include "job.hpp"

namespace matrix_add::cuda {
namespace {

__global__ void add(const float* a, const float* b, float* c, std::size_t rows, std::size_t cols) {
  const std::size_t row = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (std::size_t col = 0; col < cols; ++col) {
    const std::size_t i = row * cols + col;
    c[i] = a[i] + b[i];
  }
}

}  // namespace

Plan thread_per_row(const Job& job, Workspace& gpu) {
  const unsigned threads = gpu.block_size();
  const unsigned blocks = gpu.blocks_for(job.rows, threads);
  return {[=] { add<<<blocks, threads>>>(job.a, job.b, job.c, job.rows, job.cols); }};
}

}  // namespace matrix_add::cuda
