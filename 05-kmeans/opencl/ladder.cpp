// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "opencl/job.hpp"

namespace kmeans::opencl {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(gathered_sums, "no float atomics: each sum gathers its own points"),
      GPULAB_STEP(shared_sums, "sums in each work-group's local memory, added by compare-and-swap"),
      GPULAB_STEP(one_pass, "assign a point and add it to its cluster in one pass"),
      GPULAB_STEP(register_point, "compiled for the number of dimensions, so the point is in registers"),
      GPULAB_STEP(integer_sums, "the sums are integers, so no atomic has to try again"),
      GPULAB_STEP(lane_sums, "a copy of the sums for each lane of a warp"),
      GPULAB_STEP(fused, "step 6 with eight points to a work-item, for any shape").expert(),
      GPULAB_STEP(graph, "the pipeline as a graph of events, with the convergence test on the device").expert(),
      GPULAB_STEP(movers, "prove that most points stay; assign and sum only the rest").expert(),
      GPULAB_STEP(tiled_product, "for many dimensions: a matrix product with the argmin fused in").expert(),
      GPULAB_STEP(cells, "for few dimensions: sort once, then decide for a box of points at a time").expert(),
      GPULAB_AUTO("picks one of these from the shape and the data"),
  };
}

}  // namespace kmeans::opencl

gpulab::Ladder gpulab::opencl_ladder() { return kmeans::opencl::steps(); }
