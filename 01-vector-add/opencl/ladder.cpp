// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "launch.hpp"
#include "opencl/kernel_step.hpp"

namespace vector_add::opencl {

using gpulab::opencl::kernel_step;

static gpulab::Ladder steps() {
  return {
      kernel_step<Problem>("1_single_thread.cl", one_item, "the CPU loop, on one GPU thread"),
      kernel_step<Problem>("2_one_block.cl", one_group, "one block of threads shares the loop"),
      kernel_step<Problem>("3_thread_per_element.cl", item_per_element, "a thread for each element, and no loop"),
      kernel_step<Problem>("4_grid_stride.cl", fill_the_device, "a grid that just fills the GPU loops over the rest"),
      kernel_step<Problem>("5_wide_loads.cl", item_per_four, "four elements a thread, in 16-byte loads"),
      GPULAB_STEP(pageable, "transfers from ordinary host memory"),
      GPULAB_STEP(pinned, "transfers from page-locked host memory"),
      GPULAB_STEP(overlapped, "chunks copy in while others copy out"),
  };
}

}  // namespace vector_add::opencl

gpulab::Ladder gpulab::opencl_ladder() { return vector_add::opencl::steps(); }
