// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace knn::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(distance_matrix, "store every distance, then select"),
      GPULAB_STEP(register_list, "a thread for each query, with its best k in registers"),
      GPULAB_STEP(shared_tiles, "the points come through shared memory"),
      GPULAB_STEP(several_queries, "several queries a thread, and one test for many scores"),
      GPULAB_STEP(warp_select, "a warp keeps one list, and few queries split the points"),
      GPULAB_STEP(tiled_product, "a matrix product rules out most points; the rest are ranked exactly"),
      GPULAB_STEP(tensor_cores, "the product in half precision (advanced)"),
  };
}

}  // namespace knn::cuda

gpulab::Ladder gpulab::cuda_ladder() { return knn::cuda::steps(); }
