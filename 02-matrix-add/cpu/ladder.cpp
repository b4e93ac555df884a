// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace matrix_add::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(by_column, "down the columns, against the order in memory"),
      GPULAB_STEP(by_row, "along the rows, in the order in memory"),
      GPULAB_STEP(openmp, "every core takes a band of rows"),
  };
}

}  // namespace matrix_add::cpu

gpulab::Ladder gpulab::cpu_ladder() { return matrix_add::cpu::steps(); }
