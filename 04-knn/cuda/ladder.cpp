// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace knn::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(distance_matrix, "store every distance, then select"),
  };
}

}  // namespace knn::cuda

gpulab::Ladder gpulab::cuda_ladder() { return knn::cuda::steps(); }
