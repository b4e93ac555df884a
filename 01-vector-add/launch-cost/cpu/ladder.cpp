// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace launch_cost::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(host_function, "a function call for each addition"),
  };
}

}  // namespace launch_cost::cpu

gpulab::Ladder gpulab::cpu_ladder() { return launch_cost::cpu::steps(); }
