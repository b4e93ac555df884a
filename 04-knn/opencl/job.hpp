// What every OpenCL variant is given.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace knn::opencl {

using gpulab::Plan;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : search(whole.search),
        options(search.norm == Norm::euclidean ? "-DEUCLIDEAN=1" : "-DEUCLIDEAN=0"),
        points(gpu.input(whole.points)),
        neighbours(gpu.output(whole.neighbours)),
        distances(gpu.output(whole.distances)) {}

  Search search;
  std::string options;  // for the kernel's compiler
  cl::Buffer points;
  cl::Buffer neighbours;
  cl::Buffer distances;
};

}  // namespace knn::opencl
