// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace knn::opencl {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(distance_matrix, "store every distance, then select"),
      GPULAB_STEP(fused, "use each distance as soon as it is made"),
      GPULAB_STEP(register_list, "keep the best k in registers"),
      GPULAB_STEP(register_query, "keep the query in registers too"),
      GPULAB_STEP(shared_tiles, "the points come through local memory"),
      GPULAB_STEP(plain_product, "a work-item works out 4 x 4 distances, as in a tiled matrix product"),
      GPULAB_STEP(any_shape, "register-list for every option, on any device").expert(),
      GPULAB_STEP(several_queries, "several queries a work-item, and one test for many scores").expert(),
      GPULAB_STEP(exact_tiles, "true scores in tiles; few queries take the time of one read of the points").expert(),
      GPULAB_STEP(tiled_product, "a matrix product rules out most points; the rest are ranked exactly").expert(),
      GPULAB_STEP(tree, "a k-d tree, built on the device, rules out nearly all points in few dimensions").expert(),
  };
}

}  // namespace knn::opencl

gpulab::Ladder gpulab::opencl_ladder() { return knn::opencl::steps(); }
