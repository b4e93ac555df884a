// What every CUDA variant is given.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace reduction::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : op(whole.op),
        values(gpu.input(whole.values)),
        n(whole.size()),
        answer(gpu.output(whole.answer)),
        problem(whole) {}

  Op op;
  const float* values;
  std::size_t n;
  float* answer;
  Problem& problem;
};

}  // namespace reduction::cuda
