// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace kmeans::opencl {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(gathered_sums, "no float atomics: each sum gathers its own points"),
      GPULAB_STEP(shared_sums, "integer atomics instead, on sums in each work-group's local memory"),
      GPULAB_STEP(fused, "assign and sum in one pass, with sums for each lane"),
      GPULAB_STEP(graph, "the pipeline as a graph of events, with the convergence test on the device"),
      GPULAB_STEP(movers, "prove that most points stay; assign and sum only the rest"),
      GPULAB_STEP(tiled_product, "for many dimensions: a matrix product with the argmin fused in"),
      GPULAB_STEP(cells, "advanced, for few dimensions: sort once, then decide for 256 points at a time"),
  };
}

}  // namespace kmeans::opencl

gpulab::Ladder gpulab::opencl_ladder() { return kmeans::opencl::steps(); }
