// What every CUDA variant is given. graph.hpp explains `offsets` and `targets`.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace bfs::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : n(whole.graph.vertices()),
        source(whole.source),
        offsets(gpu.input(whole.graph.offsets)),
        targets(gpu.input(whole.graph.targets)),
        depths(gpu.output(whole.depths)) {}

  Vertex n;
  Vertex source;
  const std::uint64_t* offsets;
  const Vertex* targets;
  std::uint32_t* depths;
};

}  // namespace bfs::cuda
