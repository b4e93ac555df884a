// Step 4: each thread works out 16 cells of one column, and keeps their sums in registers.
//
// A number of b is loaded from shared memory once for all 16 cells. The same 256 threads also cover a tile of 64 by 64,
// so they fetch a quarter as much from global memory.
//
// Still slow because: every multiplication still needs its own number of a. See step 5.
//
// Parent: 3_shared_tiles.cu
#include "job.hpp"

namespace matmul::cuda {
namespace {

constexpr unsigned tile = 64;   // a block's cells are tile by tile
constexpr unsigned depth = 16;  // the terms that are added between two copies
constexpr unsigned cells = 16;  // a thread's cells
constexpr unsigned block_size = tile * tile / cells;

__global__ void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner,
                         std::size_t cols) {
  __shared__ float a_tile[tile][depth];
  __shared__ float b_tile[depth][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned thread = y * blockDim.x + x;
  const std::size_t left = std::size_t{blockIdx.x} * tile;
  const std::size_t top = std::size_t{blockIdx.y} * tile;

  // An array can live in registers only if the compiler can unroll every loop that indexes it.
  float sums[cells] = {};
  for (std::size_t first = 0; first < inner; first += depth) {
    // The tiles have more numbers than the block has threads, so each thread copies several.
    for (unsigned turn = 0; turn < tile * depth / block_size; ++turn) {
      const unsigned i = turn * block_size + thread;
      const std::size_t a_row = top + i / depth;
      const std::size_t a_col = first + i % depth;
      a_tile[i / depth][i % depth] = a_row < rows && a_col < inner ? a[a_row * inner + a_col] : 0;
      const std::size_t b_row = first + i / tile;
      const std::size_t b_col = left + i % tile;
      b_tile[i / tile][i % tile] = b_row < inner && b_col < cols ? b[b_row * cols + b_col] : 0;
    }
    __syncthreads();  // the tiles must be whole before anyone reads them
#pragma unroll
    for (unsigned k = 0; k < depth; ++k) {
      const float of_b = b_tile[k][x];
      for (unsigned i = 0; i < cells; ++i) sums[i] += a_tile[y * cells + i][k] * of_b;
    }
    __syncthreads();  // everyone must have read them before they are overwritten
  }
  for (unsigned i = 0; i < cells; ++i) {
    const std::size_t row = top + (y * cells + i);
    const std::size_t col = left + x;
    if (row < rows && col < cols) c[row * cols + col] = sums[i];
  }
}

}  // namespace

Plan thread_columns(const Job& job, Workspace& gpu) {
  const dim3 threads(tile, tile / cells);
  const dim3 blocks(blocks_in_x(job.cols, tile), blocks_in_y(job.rows, tile));
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, tile));
  return {[=] { multiply<<<blocks, threads>>>(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cuda
