// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "launch.hpp"
#include "opencl/kernel_step.hpp"

namespace matrix_add::opencl {

using gpulab::opencl::kernel_step;

static gpulab::Ladder steps() {
  return {
      kernel_step<Problem>("1_thread_per_row.cl", item_per_row, "a thread for each row"),
      kernel_step<Problem>("2_uncoalesced.cl", rows_along_x, "a 2-D grid with its axes the wrong way round"),
      kernel_step<Problem>("3_coalesced.cl", cols_along_x, "a 2-D grid in which a warp reads along a row"),
      kernel_step<Problem>("4_flat_wide_loads.cl", item_per_four, "one long vector, in 16-byte loads"),
  };
}

}  // namespace matrix_add::opencl

gpulab::Ladder gpulab::opencl_ladder() { return matrix_add::opencl::steps(); }
