// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace mutual_info::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "each row meets every other, to search and then to count"),
      GPULAB_STEP(openmp, "every core takes a share of the rows"),
      GPULAB_STEP(sorted, "sort the rows, so that each meets only those near it").expert(),
      GPULAB_STEP(tree, "k-d trees, which rule rows out by every coordinate").expert(),
      GPULAB_AUTO("picks the method"),
  };
}

}  // namespace mutual_info::cpu

gpulab::Ladder gpulab::cpu_ladder() { return mutual_info::cpu::steps(); }
