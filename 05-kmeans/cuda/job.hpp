// What every CUDA variant is given.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace kmeans::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : problem(&whole),
        shape(whole.shape),
        stopping(whole.settings.stopping),
        points(gpu.input(whole.points)),
        start(gpu.input(whole.start)),
        labels(gpu.output(whole.answer.labels)),
        centroids(gpu.output(whole.answer.centroids)),
        iterations(gpu.host_output(whole.answer.iterations)) {}

  Problem* problem;  // on the host
  Shape shape;
  Stopping stopping;
  const float* points;
  const float* start;
  std::uint32_t* labels;
  float* centroids;
  std::uint32_t* iterations;  // on the host
};

}  // namespace kmeans::cuda
