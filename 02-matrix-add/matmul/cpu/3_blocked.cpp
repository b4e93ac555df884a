// Step 3: take b one block at a time, and let every row of a use that block before going on to the next.
//
// The block fits in the cache, so b comes from the main memory once, and not once for each row.
//
// Still slow because: each multiplication and addition needs two loads and a store. See step 4.
//
// Parent: 2_reordered.cpp
#include <algorithm>

#include "job.hpp"

namespace matmul::cpu {
namespace {

// 128 KiB of b, which fits in a core's second cache.
constexpr std::size_t block_depth = 64;
constexpr std::size_t block_width = 512;

void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner, std::size_t cols) {
  std::fill_n(c, rows * cols, 0.0F);
  for (std::size_t left = 0; left < cols; left += block_width) {
    for (std::size_t first = 0; first < inner; first += block_depth) {
      const std::size_t right = std::min(left + block_width, cols);
      const std::size_t last = std::min(first + block_depth, inner);
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t k = first; k < last; ++k) {
          const float of_a = a[row * inner + k];
          for (std::size_t col = left; col < right; ++col) c[row * cols + col] += of_a * b[k * cols + col];
        }
      }
    }
  }
}

}  // namespace

Plan blocked(const Job& job, Workspace& /*cpu*/) {
  return {[=] { multiply(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cpu
