// What every OpenCL variant is given.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace reduction::opencl {

using gpulab::Plan;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : options(for_op(whole.op, "-DOP_SUM", "-DOP_MIN", "-DOP_MAX")),
        values(gpu.input(whole.values)),
        n(whole.size()),
        answer(gpu.output(whole.answer)),
        problem(whole) {}

  std::string options;  // for the kernel's compiler; op.cl reads them
  cl::Buffer values;
  cl_ulong n;
  cl::Buffer answer;
  Problem& problem;
};

}  // namespace reduction::opencl
