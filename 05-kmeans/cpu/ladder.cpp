// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "cpu/job.hpp"

namespace kmeans::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "assign every point, then average every cluster"),
      GPULAB_STEP(openmp, "every core takes a share, with sums of its own"),
      GPULAB_STEP(blocked, "points side by side in vectors, summed while still in the cache").expert(),
      GPULAB_STEP(cells, "for few dimensions: sort once, then decide for a box of points at a time").expert(),
      GPULAB_STEP(bounds, "search only the centroids that could have come nearer").expert(),
      GPULAB_AUTO("picks a step by the shape and a sample of the points"),
  };
}

}  // namespace kmeans::cpu

gpulab::Ladder gpulab::cpu_ladder() { return kmeans::cpu::steps(); }
