// What every OpenCL variant is given.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace scan::opencl {

using gpulab::Plan;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : values(gpu.input(whole.values)),
        n(whole.size()),
        exclusive(whole.exclusive ? 1 : 0),
        sums(gpu.output(whole.sums)) {}

  cl::Buffer values;
  cl_ulong n;
  cl_int exclusive;  // a kernel cannot take a bool
  cl::Buffer sums;
};

}  // namespace scan::opencl
