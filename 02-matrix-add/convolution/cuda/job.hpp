// What every CUDA variant is given.
#pragma once

#include "cuda/workspace.hpp"
#include "problem.hpp"

namespace convolution::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job {
  struct Arrays {
    const float* in;
    float* out;
  };

  Job(Problem& problem, Workspace& gpu)
      : shape(problem.shape), filter(gpu.input(problem.filter)), filter_on_host(problem.filter) {
    for (std::size_t i = 0; i < problem.answer.size(); ++i) {
      channels.push_back({gpu.input(problem.original.channels[i]), gpu.output(problem.answer[i])});
    }
  }

  Shape shape;
  const float* filter;
  std::span<const float> filter_on_host;
  std::vector<Arrays> channels;  // one for a grey picture, and three for a coloured one
};

}  // namespace convolution::cuda
