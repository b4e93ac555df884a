// What every OpenCL variant is given. graph.hpp explains `offsets` and `targets`.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace bfs::opencl {

using gpulab::Plan;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : options("-DUNREACHED=" + std::to_string(unreached)),
        n(whole.graph.vertices()),
        source(whole.source),
        offsets(gpu.input(whole.graph.offsets)),
        targets(gpu.input(whole.graph.targets)),
        depths(gpu.output(whole.depths)) {}

  std::string options;  // for the kernel's compiler
  cl_uint n;
  cl_uint source;
  cl::Buffer offsets;
  cl::Buffer targets;
  cl::Buffer depths;
};

}  // namespace bfs::opencl
