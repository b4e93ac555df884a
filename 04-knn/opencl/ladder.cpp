// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace knn::opencl {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(distance_matrix, "store every distance, then select"),
  };
}

}  // namespace knn::opencl

gpulab::Ladder gpulab::opencl_ladder() { return knn::opencl::steps(); }
