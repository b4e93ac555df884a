// What every CUDA variant is given.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace matrix_add::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job {
  Job(Problem& problem, Workspace& gpu)
      : a(gpu.input(problem.a)),
        b(gpu.input(problem.b)),
        c(gpu.output(problem.c)),
        rows(problem.rows),
        cols(problem.cols) {}

  const float* a;
  const float* b;
  float* c;
  std::size_t rows;
  std::size_t cols;
};

}  // namespace matrix_add::cuda
