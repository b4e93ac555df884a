// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace bfs::cuda {

Plan partitioned(const HostJob& job, Workspace& gpu);
Plan pick_method(const HostJob& job, Workspace& gpu);

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(thread_per_vertex, "a thread for every vertex, on every level"),
      GPULAB_STEP(queue, "a thread for every vertex of the frontier"),
      GPULAB_STEP(idempotent, "no atomic claim; a vertex may be queued twice"),
      GPULAB_STEP(aggregated, "a warp appends with one atomic"),
      GPULAB_STEP(balanced, "a thread an edge, by a search of scanned degrees"),
      GPULAB_STEP(bottom_up, "each unreached vertex looks for a parent"),
      GPULAB_STEP(plain_switch, "top-down on the small levels, bottom-up on the large"),
      GPULAB_STEP(direction_switch, "the switch, with bitmaps and both directions tuned").expert(),
      GPULAB_STEP(device_loop, "the loop over the levels, inside one kernel").expert(),
      GPULAB_STEP(run_ahead, "blocks run levels ahead, and mend what they get wrong").expert(),
      gpulab::make_variant<Problem>("partitioned", "a part of the graph on each of --device A,B", partitioned).expert(),
      gpulab::make_variant<Problem>(gpulab::auto_name, "the device picks a method for each level", pick_method)
          .expert(),
  };
}

}  // namespace bfs::cuda

gpulab::Ladder gpulab::cuda_ladder() { return bfs::cuda::steps(); }
