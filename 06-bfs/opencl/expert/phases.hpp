// The host's side of phases.cl.
#pragma once

#include <utility>

#include "expert/search_state.hpp"
#include "frontier.hpp"
#include "opencl/in_edges.hpp"

namespace bfs::opencl {

class Search {
 public:
  Search(const Job& job, Workspace& gpu, InEdges in_edges)
      : queues(job, gpu),
        options(queues.options + define("VERTICES_PER_ITEM", vertices_per_thread) + define("PROBES", probes)),
        thresholds(job.problem->thresholds()),
        in(std::move(in_edges)),
        job_(job),
        bitmaps_(gpu.scratch<cl_uint>(2 * std::size_t{words_for(job.n)})) {
    gpu.avoid_most_work();
    job.log->switches_direction = true;
  }

  // For a kernel whose parameters begin with SEARCH.
  template <class... Arguments>
  void launch(const Kernel& kernel, const Grid& grid, const Arguments&... further) const {
    job_.launch(kernel, grid, cl_uint{in.is_undirected}, in.offsets, in.sources, queues.vertices, queues.edges_before,
                bitmaps_, further...);
  }

  Frontiers queues;
  std::string options;
  Thresholds thresholds;
  InEdges in;

 private:
  Job job_;
  cl::Buffer bitmaps_;
};

}  // namespace bfs::opencl
