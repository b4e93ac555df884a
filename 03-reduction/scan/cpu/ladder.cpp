// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace scan::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "one running total"),
      GPULAB_STEP(openmp, "every core takes a share, in three passes"),
      GPULAB_STEP(pieces, "a piece at a time, so the second read is from the cache").expert(),
  };
}

}  // namespace scan::cpu

gpulab::Ladder gpulab::cpu_ladder() { return scan::cpu::steps(); }
