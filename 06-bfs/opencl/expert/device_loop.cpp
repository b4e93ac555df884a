// Launches device_loop.cl.
#include "batches.hpp"
#include "phases.hpp"

namespace bfs::opencl {

Plan device_loop(const Job& job, Workspace& gpu) {
  const Search search(job, gpu, InEdges(job, gpu));
  const Kernel start = gpu.kernel("device_loop.cl", "start", search.options);
  const Kernel take_step = gpu.kernel("device_loop.cl", "take_step", search.options);
  const cl::Buffer states = gpu.scratch<SearchState>(2);
  const cl::Buffer tallies = gpu.scratch<Tally>(3);
  const cl::Buffer queued = gpu.scratch<cl_uint>(1);
  // The host does not know the phase, so one grid has to do for all of them.
  const Grid grid = search.queues.up_to_full(gpulab::divide_up(job.n, vertices_per_thread));
  const bool shows_levels = job.problem->settings.shows_levels;
  if (shows_levels) gpu.note("--levels waits after each level, which the timed runs do not");

  const auto launch = [=, &gpu](cl_uint step) {
    const auto [edges, vertices] = search.thresholds;
    search.launch(take_step, grid, step, edges, vertices, states, tallies, queued);
    if (shows_levels && job.log->is_on()) log_phase(*job.log, read_back<SearchState>(gpu, states, (step + 1) % 2));
  };
  return {[=, &gpu] {
    job.log->start();
    search.launch(start, grid, job.current_source(), SearchState{}, states, tallies, queued);
    launch_in_batches(launch, [&](cl_uint steps) { return read_back<Tally>(gpu, tallies, steps % 3) == 0; });
    if (job.log->is_on()) job.log->queued_vertices = read_back<cl_uint>(gpu, queued);
  }};
}

}  // namespace bfs::opencl
