// Launches direction_switch.cl. After each phase it reads the tally, and chooses the next.
#include "phases.hpp"

namespace bfs::opencl {

Plan direction_switch(const Job& job, Workspace& gpu) {
  const Search search(job, gpu, InEdges(job, gpu));
  const auto kernel = [&](const char* name) { return gpu.kernel("direction_switch.cl", name, search.options); };
  const Kernel start = kernel("start");
  const Kernel top_down = kernel("go_top_down");
  const Kernel bottom_up = kernel("go_bottom_up");
  const Kernel gather = kernel("go_gather");
  const cl::Buffer found = gpu.scratch<Tally>(1);
  return {[=, &gpu] {
    job.log->start();
    search.launch(start, search.queues.up_to_full(job.n), job.current_source(), found);
    SearchState state;
    state.advance(read_back<Tally>(gpu, found), search.thresholds);
    while (state.phase != Phase::done) {
      CL_CHECK(gpu.queue().enqueueFillBuffer(found, Tally{0}, 0, sizeof(Tally)));
      if (state.phase == Phase::top_down) {
        search.launch(top_down, search.queues.up_to_full(edges_in(state.size)), state, found);
      } else if (state.phase == Phase::bottom_up) {
        search.launch(bottom_up, Grid(gpulab::divide_up(job.n, tile_size), tile_threads), state, found);
      } else {
        search.launch(gather, grid_for(words_for(job.n), tile_threads), state, found);
      }
      const auto tally = read_back<Tally>(gpu, found);
      log_phase(*job.log, state);
      state.advance(tally, search.thresholds);
    }
  }};
}

}  // namespace bfs::opencl
