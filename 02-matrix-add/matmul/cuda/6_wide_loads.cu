// Step 6: every load, from global memory or from shared, is of four floats.
//
// The four must lie side by side. So a thread's rows and columns now come in groups of four, and the tile of a is
// stored transposed, with the numbers of one column side by side.
//
// What remains: a block multiplies nothing while it waits for its next tiles. See expert/double_buffered.cu.
//
// Parent: 5_thread_squares.cu
#include "job.hpp"

namespace matmul::cuda {
namespace {

constexpr unsigned tile = 128;  // a block's cells are tile by tile
constexpr unsigned depth = 16;  // the terms that are added between two copies
constexpr unsigned cells = 8;   // a thread's cells are cells by cells
constexpr unsigned side = tile / cells;
constexpr unsigned block_size = side * side;

// Four numbers of a row, with zeros past the edge. A float4 must lie at a multiple of 16 bytes, and every row starts at
// one only if the width is a multiple of 4.
__device__ float4 load_four(const float* matrix, std::size_t row, std::size_t col, std::size_t height,
                            std::size_t width) {
  if (row >= height || col >= width) return make_float4(0, 0, 0, 0);
  const float* from = &matrix[row * width + col];
  if (width % 4 == 0) return *reinterpret_cast<const float4*>(from);
  return make_float4(from[0], col + 1 < width ? from[1] : 0, col + 2 < width ? from[2] : 0,
                     col + 3 < width ? from[3] : 0);
}

// The same the other way.
__device__ void store_four(const float* four, float* c, std::size_t row, std::size_t col, std::size_t rows,
                           std::size_t cols) {
  if (row >= rows || col >= cols) return;
  float* to = &c[row * cols + col];
  if (cols % 4 == 0) {
    *reinterpret_cast<float4*>(to) = make_float4(four[0], four[1], four[2], four[3]);
  } else {
    for (unsigned i = 0; i < 4; ++i) {
      if (col + i < cols) to[i] = four[i];
    }
  }
}

__device__ float4& four_at(float& first) { return reinterpret_cast<float4&>(first); }

// Where in the tile a thread has its row, or its column, number i.
__device__ unsigned place(unsigned i, unsigned x_or_y) { return (i / 4 * side + x_or_y) * 4 + i % 4; }

// So many sums take many registers. The bound tells the compiler to leave room for two blocks in a multiprocessor.
__global__ __launch_bounds__(block_size, 2) void multiply(const float* a, const float* b, float* c, std::size_t rows,
                                                          std::size_t inner, std::size_t cols) {
  // The four spare floats move each row to other banks, which halves the conflicts when a column is written.
  __shared__ __align__(16) float a_tile[depth][tile + 4];
  __shared__ __align__(16) float b_tile[depth][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned thread = y * blockDim.x + x;
  const std::size_t left = std::size_t{blockIdx.x} * tile;
  const std::size_t top = std::size_t{blockIdx.y} * tile;

  // An array can live in registers only if the compiler can unroll every loop that indexes it.
  float sums[cells][cells] = {};
  for (std::size_t first = 0; first < inner; first += depth) {
    // The tiles have more numbers than the block has threads, so each thread copies several.
    for (unsigned turn = 0; turn < tile * depth / block_size / 4; ++turn) {
      const unsigned i = 4 * (turn * block_size + thread);
      const float4 four = load_four(a, top + i / depth, first + i % depth, rows, inner);
      four_at(b_tile[i / tile][i % tile]) = load_four(b, first + i / tile, left + i % tile, inner, cols);
      a_tile[i % depth][i / depth] = four.x;
      a_tile[i % depth + 1][i / depth] = four.y;
      a_tile[i % depth + 2][i / depth] = four.z;
      a_tile[i % depth + 3][i / depth] = four.w;
    }
    __syncthreads();  // the tiles must be whole before anyone reads them
#pragma unroll
    for (unsigned k = 0; k < depth; ++k) {
      __align__(16) float of_a[cells];
      __align__(16) float of_b[cells];
      for (unsigned i = 0; i < cells; i += 4) {
        four_at(of_a[i]) = four_at(a_tile[k][place(i, y)]);
        four_at(of_b[i]) = four_at(b_tile[k][place(i, x)]);
      }
      for (unsigned i = 0; i < cells; ++i) {
        for (unsigned j = 0; j < cells; ++j) sums[i][j] += of_a[i] * of_b[j];
      }
    }
    __syncthreads();  // everyone must have read them before they are overwritten
  }
  for (unsigned i = 0; i < cells; ++i) {
    for (unsigned j = 0; j < cells; j += 4)
      store_four(&sums[i][j], c, top + place(i, y), left + place(j, x), rows, cols);
  }
}

}  // namespace

Plan wide_loads(const Job& job, Workspace& gpu) {
  const dim3 threads(side, side);
  const dim3 blocks(blocks_in_x(job.cols, tile), blocks_in_y(job.rows, tile));
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, tile));
  return {[=] { multiply<<<blocks, threads>>>(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cuda
