// What every OpenCL variant is given.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace matrix_add::opencl {

using gpulab::Plan;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job {
  Job(Problem& problem, Workspace& gpu)
      : a(gpu.input(problem.a)),
        b(gpu.input(problem.b)),
        c(gpu.output(problem.c)),
        rows(problem.rows),
        cols(problem.cols) {}

  cl::Buffer a;
  cl::Buffer b;
  cl::Buffer c;
  cl_ulong rows;
  cl_ulong cols;
};

}  // namespace matrix_add::opencl
