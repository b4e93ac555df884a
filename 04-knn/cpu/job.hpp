// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace knn::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job {
  Job(Problem& whole, Workspace& cpu)
      : search(whole.search),
        points(whole.points.data()),
        neighbours(cpu.host_output(whole.neighbours)),
        distances(cpu.host_output(whole.distances)) {}

  Search search;
  const float* points;
  std::uint32_t* neighbours;
  float* distances;
};

}  // namespace knn::cpu
