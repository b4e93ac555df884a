// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace vector_add::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "one element at a time"),
      GPULAB_STEP(vectorised, "several elements an instruction"),
      GPULAB_STEP(openmp, "every core takes a share"),
  };
}

}  // namespace vector_add::cpu

gpulab::Ladder gpulab::cpu_ladder() { return vector_add::cpu::steps(); }
