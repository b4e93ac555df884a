// Step 1: the definition, as three loops. Each cell of c is a row of a times a column of b.
//
// Still slow because: the inner loop walks down a column of b, and uses one float of each cache line. See step 2.
#include "job.hpp"

namespace matmul::cpu {
namespace {

void multiply(const float* a, const float* b, float* c, std::size_t rows, std::size_t inner, std::size_t cols) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t col = 0; col < cols; ++col) {
      float sum = 0;
      for (std::size_t k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * cols + col];
      c[row * cols + col] = sum;
    }
  }
}

}  // namespace

Plan serial(const Job& job, Workspace& /*cpu*/) {
  return {[=] { multiply(job.a, job.b, job.c, job.rows, job.inner, job.cols); }};
}

}  // namespace matmul::cpu
