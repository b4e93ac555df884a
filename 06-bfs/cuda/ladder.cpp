// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace bfs::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(thread_per_vertex, "a thread for every vertex, on every level"),
  };
}

}  // namespace bfs::cuda

gpulab::Ladder gpulab::cuda_ladder() { return bfs::cuda::steps(); }
