// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace convolution::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(thread_per_pixel, "a thread for each pixel"),
      GPULAB_STEP(constant_filter, "the filter is in constant memory"),
      GPULAB_STEP(halo_tile, "a block keeps its tile and the halo in shared memory"),
      GPULAB_STEP(several_pixels, "a thread slides down a column of pixels, and keeps them in registers"),
      GPULAB_STEP(unrolled, "the compiler knows the sizes, and unrolls every loop"),
      GPULAB_STEP(filter_pieces, "a patch of sums in registers, and a filter of any size in pieces").expert(),
      GPULAB_STEP(register_tiles, "a patch of sums in registers, unrolled, with many loads in flight").expert(),
  };
}

}  // namespace convolution::cuda

gpulab::Ladder gpulab::cuda_ladder() { return convolution::cuda::steps(); }
