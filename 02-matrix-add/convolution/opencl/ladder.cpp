// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "launch.hpp"
#include "opencl/kernel_step.hpp"

namespace convolution::opencl {

using gpulab::opencl::kernel_step;

static gpulab::Ladder steps() {
  return {
      kernel_step<Problem>("1_thread_per_pixel.cl", item_per_pixel, "a work-item for each pixel"),
      kernel_step<Problem>("2_constant_filter.cl", with_constant_filter, "the filter is in constant memory"),
      kernel_step<Problem>("3_halo_tile.cl", with_tile<1>, "a work-group keeps its tile and the halo in local memory"),
      kernel_step<Problem>("4_several_pixels.cl", with_tile<8>,
                           "a work-item slides down a column of pixels, and keeps them in registers"),
      kernel_step<Problem>("5_unrolled.cl", with_fixed_sizes<8>,
                           "the compiler knows the sizes, and unrolls every loop"),
      GPULAB_STEP(filter_pieces, "a patch of sums in registers, and a filter of any size in pieces").expert(),
      GPULAB_STEP(register_tiles, "a patch of sums in registers, unrolled, with many loads in flight").expert(),
  };
}

}  // namespace convolution::opencl

gpulab::Ladder gpulab::opencl_ladder() { return convolution::opencl::steps(); }
