// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace reduction::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "one float accumulator"),
      GPULAB_STEP(double_accumulator, "accumulate in float64, and be right at any size"),
      GPULAB_STEP(several_accumulators, "independent accumulators, side by side"),
      GPULAB_STEP(openmp, "every core reduces a share"),
  };
}

}  // namespace reduction::cpu

gpulab::Ladder gpulab::cpu_ladder() { return reduction::cpu::steps(); }
