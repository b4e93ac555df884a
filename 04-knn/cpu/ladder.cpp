// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace knn::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "each query meets every point, and keeps its best k"),
      GPULAB_STEP(openmp, "every core takes a share of the queries"),
      GPULAB_STEP(grid, "a grid of cells lets a query skip nearly all the points"),
      GPULAB_STEP(blocked, "points side by side in vectors, and each load used many times").expert(),
      GPULAB_STEP(product, "a matrix product of quantised copies rules out most points").expert(),
      GPULAB_STEP(tree, "a k-d tree, so that a query meets only the points near it").expert(),
      GPULAB_AUTO("picks the method from the shape and a look at the data"),
  };
}

}  // namespace knn::cpu

gpulab::Ladder gpulab::cpu_ladder() { return knn::cpu::steps(); }
