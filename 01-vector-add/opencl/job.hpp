// What every OpenCL variant is given.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace vector_add::opencl {

using gpulab::Plan;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job {
  Job(Problem& problem, Workspace& gpu)
      : options(problem.op == Op::add ? "-DOP=+" : "-DOP=*"),
        a(gpu.input(problem.a)),
        b(gpu.input(problem.b)),
        c(gpu.output(problem.c)),
        n(problem.size()),
        host(problem) {}

  // Kernels are compiled while the program runs, so the operator can be a macro that we define then.
  std::string options;
  cl::Buffer a;
  cl::Buffer b;
  cl::Buffer c;
  cl_ulong n;
  Problem& host;  // for the steps that do their own transfers
};

}  // namespace vector_add::opencl
