// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace launch_cost::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(launch_and_wait, "a launch and a wait for each addition"),
      GPULAB_STEP(queued_launches, "a launch for each addition, one wait at the end"),
      GPULAB_STEP(graph, "the launches recorded once, and replayed as one"),
      GPULAB_STEP(kernel_loop, "one launch; the kernel loops"),
  };
}

}  // namespace launch_cost::cuda

gpulab::Ladder gpulab::cuda_ladder() { return launch_cost::cuda::steps(); }
