// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace kmeans::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(global_atomics, "a thread a point, adding atomically to its cluster"),
      GPULAB_STEP(shared_sums, "centroids, and sums of its own, in each block's shared memory"),
      GPULAB_STEP(fused, "assign and sum in one pass, with integer sums for each lane"),
      GPULAB_STEP(graph, "the pipeline as a graph, with the convergence test on the device"),
      GPULAB_STEP(movers, "prove that most points stay; assign and sum only the rest"),
      GPULAB_STEP(tiled_product, "for many dimensions: a matrix product with the argmin fused in"),
      GPULAB_STEP(tensor_cores, "advanced: the product in half precision, with close calls settled exactly"),
      GPULAB_STEP(cells, "advanced, for few dimensions: sort once, then decide for 256 points at a time"),
      GPULAB_STEP(thrust, "the library: sort by label, then sum by key"),
  };
}

}  // namespace kmeans::cuda

gpulab::Ladder gpulab::cuda_ladder() { return kmeans::cuda::steps(); }
