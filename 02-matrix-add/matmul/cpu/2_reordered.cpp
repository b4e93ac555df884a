// Step 2: the two inner loops change places. A row of c is now built up from whole rows of b.
//
// The inner loop reads memory in order, and no turn of it waits for the turn before, so the compiler can vectorise it.
//
// Still slow because: each row of c reads all of b, and a large b does not fit in the cache. See step 3.
//
// Parent: 1_serial.cpp
#include <algorithm>

#include "job.hpp"

namespace matmul::cpu {
namespace {

void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner, std::size_t cols) {
  std::fill_n(c, rows * cols, 0.0F);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t k = 0; k < inner; ++k) {
      const float of_a = a[row * inner + k];
      for (std::size_t col = 0; col < cols; ++col) c[row * cols + col] += of_a * b[k * cols + col];
    }
  }
}

}  // namespace

Plan reordered(const Job& job, Workspace& /*cpu*/) {
  return {[=] { multiply(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cpu
