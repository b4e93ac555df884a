// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace mutual_info::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(brute_force, "a thread for each row of each surrogate"),
      GPULAB_STEP(tuned_brute_force, "the same for every option, compiled for each width of a row").expert(),
      GPULAB_STEP(sorted, "sort the rows, so that each meets only those near it").expert(),
      GPULAB_STEP(tree, "k-d trees rule rows out by every coordinate").expert(),
  };
}

}  // namespace mutual_info::cuda

gpulab::Ladder gpulab::cuda_ladder() { return mutual_info::cuda::steps(); }
