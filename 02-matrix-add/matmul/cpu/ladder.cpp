// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace matmul::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "the three obvious loops"),
      GPULAB_STEP(reordered, "the inner loop runs along the rows of b and c"),
      GPULAB_STEP(blocked, "a block of b is used up while it is in the cache"),
      GPULAB_STEP(vectorised, "a tile of c stays in vector registers"),
      GPULAB_STEP(openmp, "every core takes blocks of c"),
      GPULAB_STEP(packed, "a and b are first copied into the order in which they are read").expert(),
  };
}

}  // namespace matmul::cpu

gpulab::Ladder gpulab::cpu_ladder() { return matmul::cpu::steps(); }
