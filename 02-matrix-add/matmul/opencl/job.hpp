// What every OpenCL variant is given.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace matmul::opencl {

using gpulab::Plan;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job : Shape {
  Job(Problem& problem, Workspace& gpu)
      : Shape(problem.shape), a(gpu.input(problem.a)), b(gpu.input(problem.b)), c(gpu.output(problem.c)) {}

  cl::Buffer a;
  cl::Buffer b;
  cl::Buffer c;
};

}  // namespace matmul::opencl
