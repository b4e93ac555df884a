// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "launch.hpp"
#include "opencl/kernel_step.hpp"

namespace matmul::opencl {

using gpulab::opencl::kernel_step;

static gpulab::Ladder steps() {
  return {
      kernel_step<Problem>("1_uncoalesced.cl", rows_along_x, "a thread for each cell, with x as the row"),
      kernel_step<Problem>("2_coalesced.cl", cols_along_x, "the same, with x as the column"),
      kernel_step<Problem>("3_shared_tiles.cl", in_tiles<16, 16, 16>,
                           "a block keeps tiles of a and b in shared memory"),
      kernel_step<Problem>("4_thread_columns.cl", in_tiles<64, 64, 4>, "a thread has a column of 16 cells"),
      kernel_step<Problem>("5_thread_squares.cl", in_tiles<128, 16, 16>, "a thread has 8 by 8 cells"),
      kernel_step<Problem>("6_wide_loads.cl", in_tiles<128, 16, 16>, "every load is of 16 bytes"),
      GPULAB_STEP(double_buffered, "the next tiles are fetched while these are multiplied").expert(),
      GPULAB_STEP(split_tiles, "idle multiprocessors take a part of a tile's sums").expert(),
  };
}

}  // namespace matmul::opencl

gpulab::Ladder gpulab::opencl_ladder() { return matmul::opencl::steps(); }
