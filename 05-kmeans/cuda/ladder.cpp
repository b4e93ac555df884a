// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "cuda/job.hpp"

namespace kmeans::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(global_atomics, "a thread a point, adding atomically to its cluster"),
      GPULAB_STEP(shared_sums, "centroids, and sums of its own, in each block's shared memory"),
      GPULAB_STEP(one_pass, "assign a point and add it to its cluster in one pass"),
      GPULAB_STEP(register_point, "compiled for the number of dimensions, so the point is in registers"),
      GPULAB_STEP(integer_sums, "the sums are integers, so no atomic has to try again"),
      GPULAB_STEP(lane_sums, "a copy of the sums for each lane of a warp"),
      GPULAB_STEP(fused, "step 6 with eight points to a thread, for any shape").expert(),
      GPULAB_STEP(graph, "the pipeline as a graph, with the convergence test on the device").expert(),
      GPULAB_STEP(movers, "prove that most points stay; assign and sum only the rest").expert(),
      GPULAB_STEP(tiled_product, "for many dimensions: a matrix product with the argmin fused in").expert(),
      GPULAB_STEP(tensor_cores, "the product in half precision, with close calls settled exactly").expert(),
      GPULAB_STEP(cells, "for few dimensions: sort once, then decide for a box of points at a time").expert(),
      GPULAB_AUTO("picks among the expert steps, by the shape and the data"),
      GPULAB_STEP(thrust, "the library: sort by label, then sum by key").library(),
  };
}

}  // namespace kmeans::cuda

gpulab::Ladder gpulab::cuda_ladder() { return kmeans::cuda::steps(); }
