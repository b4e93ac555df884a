// The loop over the levels runs on the device, inside one kernel.
//
// A barrier of the whole grid stands where direction_switch.cu goes back to the host. Every thread then reads the same
// tally, and makes the same choice. Three tallies take turns: one is read, one is added to, and one is cleared.
//
// Still slow because: on a graph that is thousands of levels deep, each level is a chain of trips to memory and a
// barrier, however few vertices it has. See run_ahead.cu.
#include <vector>

#include "cooperative.cuh"
#include "phases.cuh"

namespace bfs::cuda {
namespace {

// The host sees no level, so one thread keeps the log.
struct Totals {
  std::uint32_t levels = 0;
  std::uint32_t vertices = 0;
};

struct Stamp {
  Vertex vertices;
  Direction direction;
  long long cycles;  // that the level took, by the clock of block 0
};

// `stamps` is null except for --levels.
__global__ void __launch_bounds__(search_threads)
    search_all(Search search, Vertex source, Tally* tallies, Totals* totals, Stamp* stamps) {
  __shared__ WarpTile tiles[search_threads / warp_size];
  const auto grid = cooperative_groups::this_grid();
  const bool is_first = thread_index() == 0;
  long long level_began = stamps == nullptr ? 0 : clock64();
  search.start(source, &tallies[0]);
  if (is_first) tallies[1] = 0;
  grid.sync();  // the reset is complete

  SearchState state;
  Vertex queued = 0;
  for (unsigned step = 0;; ++step) {
    state.advance(tallies[step % 3], search.thresholds);
    if (state.phase == Phase::done) break;
    Tally* found = &tallies[(step + 1) % 3];
    if (is_first) tallies[(step + 2) % 3] = 0;
    if (state.phase == Phase::top_down) search.top_down(state, found);
    if (state.phase == Phase::bottom_up) search.bottom_up(state, found, tiles);
    if (state.phase == Phase::gather) search.gather(state, found);
    grid.sync();  // the phase is complete, and so is its tally

    if (state.phase == Phase::gather) continue;
    queued += vertices_in(state.size);
    if (stamps == nullptr || !is_first) continue;
    const long long now = clock64();
    stamps[state.level - 1] = {vertices_in(state.size), state.direction(), now - level_began};
    level_began = now;
  }
  if (is_first) *totals = {state.level - 1, queued};
}

// A cycle has no fixed length, so each level gets its share of the kernel's time.
std::vector<Level> read_levels(const Stamp* on_device, std::size_t count, double kernel_ms) {
  std::vector<Stamp> stamps(count);
  CUDA_CHECK(cudaMemcpy(stamps.data(), on_device, count * sizeof(Stamp), cudaMemcpyDeviceToHost));
  double all_cycles = 0;
  for (const Stamp& stamp : stamps) all_cycles += static_cast<double>(stamp.cycles);
  std::vector<Level> levels;
  levels.reserve(stamps.size());
  for (const Stamp& stamp : stamps) {
    levels.push_back({stamp.vertices, stamp.direction, kernel_ms * static_cast<double>(stamp.cycles) / all_cycles});
  }
  return levels;
}

}  // namespace

Plan device_loop(const Job& job, Workspace& gpu) {
  const Search search(job, gpu, InEdges(job, gpu));
  auto* tallies = gpu.scratch<Tally>(3);
  auto* totals = gpu.scratch<Totals>(1);
  auto* stamps = job.problem->settings.shows_levels ? gpu.scratch<Stamp>(job.n) : nullptr;
  const CooperativeKernel launch(gpu, search_all, useful_blocks(job.problem->graph, search_threads), search_threads);
  return {[=, &gpu] {
    if (job.log->is_on() && stamps != nullptr) {
      const double ms = gpu.time_ms([&] { launch(search, job.current_source(), tallies, totals, stamps); });
      job.log->levels = read_levels(stamps, read_back(totals).levels, ms);
    } else {
      launch(search, job.current_source(), tallies, totals, nullptr);
    }
    if (job.log->is_on()) job.log->queued_vertices = read_back(totals).vertices;
  }};
}

}  // namespace bfs::cuda
