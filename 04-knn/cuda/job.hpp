// What every CUDA variant is given.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace knn::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : search(whole.search),
        points(gpu.input(whole.points)),
        neighbours(gpu.output(whole.neighbours)),
        distances(gpu.output(whole.distances)) {}

  Search search;
  const float* points;
  std::uint32_t* neighbours;
  float* distances;
};

}  // namespace knn::cuda
