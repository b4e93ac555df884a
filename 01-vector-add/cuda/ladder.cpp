// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace vector_add::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(single_thread, "the CPU loop, on one GPU thread"),
      GPULAB_STEP(one_block, "one block of threads shares the loop"),
      GPULAB_STEP(thread_per_element, "a thread for each element, and no loop"),
      GPULAB_STEP(grid_stride, "a grid that just fills the GPU loops over the rest"),
      GPULAB_STEP(wide_loads, "four elements a thread, in 16-byte loads"),
      GPULAB_STEP(pageable, "transfers from ordinary host memory"),
      GPULAB_STEP(pinned, "transfers from page-locked host memory"),
      GPULAB_STEP(overlapped, "chunks copy in while others copy out"),
      GPULAB_STEP(zero_copy, "the kernel reads and writes host memory itself"),
      GPULAB_STEP(managed, "managed memory moves when it is touched"),
      GPULAB_STEP(prefetched, "managed memory moves before it is needed"),
      GPULAB_STEP(thrust, "the library's transform, for comparison").library(),
  };
}

}  // namespace vector_add::cuda

gpulab::Ladder gpulab::cuda_ladder() { return vector_add::cuda::steps(); }
