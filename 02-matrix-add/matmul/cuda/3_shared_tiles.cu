// Step 3: a block copies a tile of a and a tile of b into shared memory, and all its threads use the copies.
//
// Each thread fetches two numbers from global memory for every 16 multiplications, and not for every one.
//
// Still slow because: every multiplication now needs two loads from shared memory. See step 4.
//
// Parent: 2_coalesced.cu
#include "job.hpp"

namespace matmul::cuda {
namespace {

constexpr unsigned tile = 16;

__global__ void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner,
                         std::size_t cols) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const std::size_t col = std::size_t{blockIdx.x} * tile + x;
  const std::size_t row = std::size_t{blockIdx.y} * tile + y;

  // A thread with no cell must stay, since it copies numbers that other threads need.
  float sum = 0;
  for (std::size_t first = 0; first < inner; first += tile) {
    // Past the edge of a matrix there are zeros, which add nothing.
    a_tile[y][x] = row < rows && first + x < inner ? a[row * inner + first + x] : 0;
    b_tile[y][x] = first + y < inner && col < cols ? b[(first + y) * cols + col] : 0;
    __syncthreads();  // the tiles must be whole before anyone reads them
    for (unsigned k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();  // everyone must have read them before they are overwritten
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}

}  // namespace

Plan shared_tiles(const Job& job, Workspace& gpu) {
  const dim3 threads(tile, tile);
  const dim3 blocks(blocks_in_x(job.cols, tile), blocks_in_y(job.rows, tile));
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, tile));
  return {[=] { multiply<<<blocks, threads>>>(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cuda
