// The edges that lead to each vertex, which a bottom-up level walks. In an undirected graph they are those that leave
// it, so nothing more is copied to the device.
#pragma once

#include "job.hpp"

namespace bfs::cuda {

struct InEdges {
  InEdges() = default;
  InEdges(const Job& job, Workspace& gpu) : is_undirected(job.problem->graph.is_undirected) {
    const Graph& reversed = job.problem->reversed_graph(*job.log);
    offsets = is_undirected ? job.offsets : gpu.input(reversed.offsets);
    sources = is_undirected ? job.targets : gpu.input(reversed.targets);
  }

  bool is_undirected = false;
  // The edges that lead to v come from sources[offsets[v]], and on up to but not including sources[offsets[v + 1]].
  const std::uint64_t* offsets = nullptr;
  const Vertex* sources = nullptr;
};

}  // namespace bfs::cuda
