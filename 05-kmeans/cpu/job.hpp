// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace kmeans::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job {
  Job(Problem& whole, Workspace& cpu)
      : shape(whole.shape),
        stopping(whole.settings.stopping),
        points(whole.points.data()),
        start(whole.start.data()),
        labels(cpu.host_output(whole.answer.labels)),
        centroids(cpu.host_output(whole.answer.centroids)),
        iterations(cpu.host_output(whole.answer.iterations)) {}

  Shape shape;
  Stopping stopping;
  const float* points;
  const float* start;
  std::uint32_t* labels;
  float* centroids;
  std::uint32_t* iterations;
};

}  // namespace kmeans::cpu
