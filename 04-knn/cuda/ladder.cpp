// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace knn::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(distance_matrix, "store every distance, then select"),
      GPULAB_STEP(fused, "use each distance as soon as it is made"),
      GPULAB_STEP(register_list, "keep the best k in registers"),
      GPULAB_STEP(register_query, "keep the query in registers too"),
      GPULAB_STEP(shared_tiles, "the points come through shared memory"),
      GPULAB_STEP(plain_product, "a thread works out 4 x 4 distances, as in a tiled matrix product"),
      GPULAB_STEP(several_queries, "several queries a thread, and one test for many scores").expert(),
      GPULAB_STEP(warp_select, "a warp keeps one list, and few queries split the points").expert(),
      GPULAB_STEP(exact_tiles, "true scores in tiles; few queries take the time of one read of the points").expert(),
      GPULAB_STEP(tiled_product, "a matrix product rules out most points; the rest are ranked exactly").expert(),
      GPULAB_STEP(tensor_cores, "the product in half precision").expert(),
      GPULAB_STEP(tree, "a k-d tree, built on the GPU, rules out nearly all points in few dimensions").expert(),
  };
}

}  // namespace knn::cuda

gpulab::Ladder gpulab::cuda_ladder() { return knn::cuda::steps(); }
