// What every CUDA variant is given.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace vector_add::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job {
  Job(Problem& problem, Workspace& gpu)
      : op(problem.op),
        a(gpu.input(problem.a)),
        b(gpu.input(problem.b)),
        c(gpu.output(problem.c)),
        n(problem.size()),
        host(problem) {}

  Op op;
  float* a;  // these three are in the GPU's memory
  float* b;
  float* c;
  std::size_t n;
  Problem& host;  // for the steps that do their own transfers
};

}  // namespace vector_add::cuda
