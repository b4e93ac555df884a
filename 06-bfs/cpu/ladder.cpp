// The CPU variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace bfs::cpu {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(serial, "a queue of vertices"),
      GPULAB_STEP(openmp, "every core takes a share of each level"),
      GPULAB_STEP(direction_switch, "bottom-up on the large levels, with bitmaps").expert(),
      GPULAB_AUTO("picks a method for each level"),
  };
}

}  // namespace bfs::cpu

gpulab::Ladder gpulab::cpu_ladder() { return bfs::cpu::steps(); }
