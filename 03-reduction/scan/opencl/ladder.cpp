// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "launch.hpp"
#include "opencl/kernel_step.hpp"

namespace scan::opencl {

using gpulab::opencl::kernel_step;

static gpulab::Ladder steps() {
  return {
      kernel_step<Problem>("1_kogge_stone.cl", in_one_group, "one block; each round doubles what a sum covers"),
      kernel_step<Problem>("2_brent_kung.cl", in_one_group, "one block; up a tree and down again, in fewer additions"),
      kernel_step<Problem>("4_three_passes.cl", in_three_passes<1>,
                           "many blocks: add up the tiles, scan their totals, scan the tiles"),
      kernel_step<Problem>("5_wide_loads.cl", in_three_passes<4>, "four elements a thread, in 16-byte loads"),
      GPULAB_STEP(large_tiles, "the three passes, with 32 elements a thread").expert(),
  };
}

}  // namespace scan::opencl

gpulab::Ladder gpulab::opencl_ladder() { return scan::opencl::steps(); }
