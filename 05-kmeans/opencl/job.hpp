// What every OpenCL variant is given.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace kmeans::opencl {

using gpulab::Plan;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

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
  cl::Buffer points;
  cl::Buffer start;
  cl::Buffer labels;
  cl::Buffer centroids;
  std::uint32_t* iterations;  // on the host
};

}  // namespace kmeans::opencl
