// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace kmeans::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(global_atomics, "a thread a point, adding atomically to its cluster"),
  };
}

}  // namespace kmeans::cuda

gpulab::Ladder gpulab::cuda_ladder() { return kmeans::cuda::steps(); }
