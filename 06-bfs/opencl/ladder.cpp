// The OpenCL variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace bfs::opencl {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(thread_per_vertex, "a thread for every vertex, on every level"),
  };
}

}  // namespace bfs::opencl

gpulab::Ladder gpulab::opencl_ladder() { return bfs::opencl::steps(); }
