// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace convolution::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "one pixel after another"),
      GPULAB_STEP(vectorised, "one weight at a time, along a whole row"),
      GPULAB_STEP(openmp, "every core takes a band of rows"),
      GPULAB_STEP(register_tiles, "a patch of sums stays in vector registers").expert(),
  };
}

}  // namespace convolution::cpu

gpulab::Ladder gpulab::cpu_ladder() { return convolution::cpu::steps(); }
