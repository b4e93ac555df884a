// Step 7's switch, with both directions tuned. The work is in phases.cuh, which device_loop.cu shares.
//
// A bitmap says which vertices are reached (bitmap.cuh). Top-down searches little (top_down_warps.cuh) and appends with
// few atomics (frontier.cuh), and bottom-up keeps its lanes busy (bottom_up_warps.cuh). After each phase the host reads
// the tally and chooses the next.
//
// Still slow because: that round trip takes longer than most levels do. See device_loop.cu.
#include "phases.cuh"

namespace bfs::cuda {
namespace {

__global__ void start(Search search, Vertex source, Tally* found) { search.start(source, found); }
__global__ void __launch_bounds__(search_threads) go_top_down(Search search, SearchState state, Tally* found) {
  search.top_down(state, found);
}
__global__ void __launch_bounds__(search_threads) go_bottom_up(Search search, SearchState state, Tally* found) {
  __shared__ WarpTile tiles[search_threads / warp_size];
  search.bottom_up(state, found, tiles);
}
__global__ void __launch_bounds__(search_threads) gather(Search search, SearchState state, Tally* found) {
  search.gather(state, found);
}

}  // namespace

Plan direction_switch(const Job& job, Workspace& gpu) {
  const Search search(job, gpu, InEdges(job, gpu));
  auto* found = gpu.scratch<Tally>(1);
  constexpr unsigned threads = search_threads;
  return {[=, &gpu] {
    job.log->start();
    start<<<blocks_up_to_full(gpu, job.n, threads), threads>>>(search, job.current_source(), found);
    SearchState state;
    state.advance(read_back(found), search.thresholds);
    while (state.phase != Phase::done) {
      CUDA_CHECK(cudaMemset(found, 0, sizeof(Tally)));
      if (state.phase == Phase::top_down) {
        go_top_down<<<blocks_up_to_full(gpu, edges_in(state.size), threads), threads>>>(search, state, found);
      } else if (state.phase == Phase::bottom_up) {
        go_bottom_up<<<blocks_up_to_full(gpu, job.n, threads), threads>>>(search, state, found);
      } else {
        gather<<<gpu.blocks_for(words_for(job.n), threads), threads>>>(search, state, found);
      }
      const Tally tally = read_back(found);
      log_phase(*job.log, state);
      state.advance(tally, search.thresholds);
    }
  }};
}

}  // namespace bfs::cuda
