// What every CUDA variant is given.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace mutual_info::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job : Task {
  Job(Problem& whole, Workspace& gpu)
      : Task{whole.estimator, gpu.input(whole.x), gpu.input(whole.y), gpu.output(whole.counts),
             gpu.output(whole.sums)} {}
};

}  // namespace mutual_info::cuda
