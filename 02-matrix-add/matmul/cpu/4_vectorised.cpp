// Step 4: keep a small tile of c in vector registers while a whole block goes by.
//
// A vector of b is loaded once for six rows, a number of a once for two vectors, and c is not touched at all. So twelve
// vector multiplications need eight loads and no store.
//
// Still slow because: it uses one core. See step 5.
//
// Parent: 3_blocked.cpp
#include <algorithm>
#include <cstring>

#include "cpu/lanes.hpp"
#include "job.hpp"

namespace matmul::cpu {
namespace {

using gpulab::cpu::Floats;
using gpulab::cpu::lanes;

constexpr std::size_t block_depth = 64;
constexpr std::size_t block_width = 512;

// The twelve sums, two vectors of b and one number of a fit in the 16 registers that most CPUs have.
constexpr std::size_t tile_rows = 6;
constexpr std::size_t tile_vectors = 2;
constexpr std::size_t tile_cols = tile_vectors * lanes;

// Adds `depth` terms to each cell of the tile that starts at `c`. A memcpy of one vector is a single instruction.
void add_to_tile(const float* a, const float* b, float* c, std::size_t depth, std::size_t inner, std::size_t cols) {
  Floats sums[tile_rows][tile_vectors] = {};
  for (std::size_t k = 0; k < depth; ++k) {
    for (std::size_t j = 0; j < tile_vectors; ++j) {
      Floats of_b;
      std::memcpy(&of_b, &b[k * cols + j * lanes], sizeof(of_b));
      for (std::size_t i = 0; i < tile_rows; ++i) sums[i][j] += a[i * inner + k] * of_b;
    }
  }
  for (std::size_t i = 0; i < tile_rows; ++i) {
    for (std::size_t j = 0; j < tile_vectors; ++j) {
      Floats cells;
      std::memcpy(&cells, &c[i * cols + j * lanes], sizeof(cells));
      cells += sums[i][j];
      std::memcpy(&c[i * cols + j * lanes], &cells, sizeof(cells));
    }
  }
}

// The same for a tile that the edge of c cuts short, with the loops of step 2.
void add_to_edge(const float* a, const float* b, float* c, const Shape& part, std::size_t inner, std::size_t cols) {
  for (std::size_t row = 0; row < part.rows; ++row) {
    for (std::size_t k = 0; k < part.inner; ++k) {
      for (std::size_t col = 0; col < part.cols; ++col) c[row * cols + col] += a[row * inner + k] * b[k * cols + col];
    }
  }
}

// Works out the block of c that starts at `c`.
void multiply_block(const float* a, const float* b, float* c, const Shape& block, std::size_t cols) {
  const std::size_t inner = block.inner;
  for (std::size_t row = 0; row < block.rows; ++row) std::fill_n(&c[row * cols], block.cols, 0.0F);
  for (std::size_t k = 0; k < inner; k += block_depth) {
    for (std::size_t row = 0; row < block.rows; row += tile_rows) {
      for (std::size_t col = 0; col < block.cols; col += tile_cols) {
        const Shape part{std::min(tile_rows, block.rows - row), std::min(block_depth, inner - k),
                         std::min(tile_cols, block.cols - col)};
        if (part.rows == tile_rows && part.cols == tile_cols) {
          add_to_tile(&a[row * inner + k], &b[k * cols + col], &c[row * cols + col], part.inner, inner, cols);
        } else {
          add_to_edge(&a[row * inner + k], &b[k * cols + col], &c[row * cols + col], part, inner, cols);
        }
      }
    }
  }
}

void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner, std::size_t cols) {
  for (std::size_t left = 0; left < cols; left += block_width) {
    multiply_block(a, &b[left], &c[left], {rows, inner, std::min(block_width, cols - left)}, cols);
  }
}

}  // namespace

Plan vectorised(const Job& job, Workspace& /*cpu*/) {
  return {[=] { multiply(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cpu
