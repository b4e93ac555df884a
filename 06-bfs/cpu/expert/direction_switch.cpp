// Bottom-up on the large levels. Read direction.hpp first, then tally.hpp and expert/search_state.hpp. The work is in
// phases.hpp, which auto.cpp shares.
//
// Still slow because: a narrow level is not worth the waking of all cores, and a deep graph has thousands. See
// auto.cpp.
#include "phases.hpp"

namespace bfs::cpu {

Plan direction_switch(const Job& job, Workspace& cpu) {
  const Graph& reversed = job.problem->reversed_graph(*job.log);
  return {[job, search = Search(job, cpu, cpu.threads(), &reversed, job.problem->thresholds())]() mutable {
    job.log->start();
    search.reset(job.current_source());
    while (search.state().phase != Phase::done) search.run_phase();
  }};
}

}  // namespace bfs::cpu
