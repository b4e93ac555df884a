// Step 5: each thread works out 8 by 8 cells. It loads 8 numbers of a and 8 of b, and multiplies each with each.
//
// That is 64 multiplications for 16 loads. A thread's rows lie 16 apart, and so do its columns, so that neighbouring
// threads still touch neighbouring numbers.
//
// Still slow because: each load is an instruction that takes the turn of a multiplication. See step 6.
//
// Parent: 4_thread_columns.cu
#include "job.hpp"

namespace matmul::cuda {
namespace {

constexpr unsigned tile = 128;  // a block's cells are tile by tile
constexpr unsigned depth = 16;  // the terms that are added between two copies
constexpr unsigned cells = 8;   // a thread's cells are cells by cells
constexpr unsigned side = tile / cells;
constexpr unsigned block_size = side * side;

// So many sums take many registers. The bound tells the compiler to leave room for two blocks in a multiprocessor.
__global__ __launch_bounds__(block_size, 2) void multiply(const float* a, const float* b, float* c, std::size_t rows,
                                                          std::size_t inner, std::size_t cols) {
  __shared__ float a_tile[tile][depth];
  __shared__ float b_tile[depth][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned thread = y * blockDim.x + x;
  const std::size_t left = std::size_t{blockIdx.x} * tile;
  const std::size_t top = std::size_t{blockIdx.y} * tile;

  // An array can live in registers only if the compiler can unroll every loop that indexes it.
  float sums[cells][cells] = {};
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
      float of_a[cells];
      float of_b[cells];
      for (unsigned i = 0; i < cells; ++i) {
        of_a[i] = a_tile[i * side + y][k];
        of_b[i] = b_tile[k][i * side + x];
      }
      for (unsigned i = 0; i < cells; ++i) {
        for (unsigned j = 0; j < cells; ++j) sums[i][j] += of_a[i] * of_b[j];
      }
    }
    __syncthreads();  // everyone must have read them before they are overwritten
  }
  for (unsigned i = 0; i < cells; ++i) {
    for (unsigned j = 0; j < cells; ++j) {
      const std::size_t row = top + (i * side + y);
      const std::size_t col = left + (j * side + x);
      if (row < rows && col < cols) c[row * cols + col] = sums[i][j];
    }
  }
}

}  // namespace

Plan thread_squares(const Job& job, Workspace& gpu) {
  const dim3 threads(side, side);
  const dim3 blocks(blocks_in_x(job.cols, tile), blocks_in_y(job.rows, tile));
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, tile));
  return {[=] { multiply<<<blocks, threads>>>(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cuda
