// Step 1: column by column.
//
// Still slow because: memory arrives in cache lines of 16 floats, which lie along a row. Walking down a column uses one
// float of each line, and the line is gone before the next column comes back for more. See step 2.
#include "job.hpp"

namespace matrix_add::cpu {
namespace {

void add(const float* a, const float* b, float* c, std::size_t rows, std::size_t cols) {
  for (std::size_t col = 0; col < cols; ++col) {
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t i = row * cols + col;
      c[i] = a[i] + b[i];
      gpulab::cpu::keep_loop_scalar();  // or the compiler might swap the loops, and take step 2 by itself
    }
  }
}

}  // namespace

Plan by_column(const Job& job, Workspace& /*cpu*/) {
  return {[=] { add(job.a, job.b, job.c, job.rows, job.cols); }};
}

}  // namespace matrix_add::cpu
