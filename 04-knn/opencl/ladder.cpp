// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace knn::opencl {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(distance_matrix, "store every distance, then select"),
      GPULAB_STEP(register_list, "a work-item for each query, with its best k in registers"),
      GPULAB_STEP(shared_tiles, "the points come through local memory"),
      GPULAB_STEP(several_queries, "several queries a work-item, and one test for many scores"),
      GPULAB_STEP(tiled_product, "a matrix product rules out most points; the rest are ranked exactly"),
  };
}

}  // namespace knn::opencl

gpulab::Ladder gpulab::opencl_ladder() { return knn::opencl::steps(); }
