// What every CUDA variant is given.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace scan::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu)
      : values(as_unsigned(gpu.input(whole.values))),
        n(whole.size()),
        exclusive(whole.exclusive),
        sums(as_unsigned(gpu.output(whole.sums))) {}

  const unsigned* values;
  std::size_t n;
  bool exclusive;
  unsigned* sums;
};

}  // namespace scan::cuda
