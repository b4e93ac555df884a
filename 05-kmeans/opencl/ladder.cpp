// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace kmeans::opencl {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(gathered_sums, "no float atomics: each sum gathers its own points"),
  };
}

}  // namespace kmeans::opencl

gpulab::Ladder gpulab::opencl_ladder() { return kmeans::opencl::steps(); }
