// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace convolution::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job {
  struct Arrays {
    const float* in;
    float* out;
  };

  Job(Problem& problem, Workspace& cpu) : shape(problem.shape), filter(problem.filter.data()) {
    for (std::size_t i = 0; i < problem.answer.size(); ++i) {
      channels.push_back({problem.original.channels[i].data(), cpu.host_output(problem.answer[i])});
    }
  }

  Shape shape;
  const float* filter;
  std::vector<Arrays> channels;  // one for a grey picture, and three for a coloured one
};

}  // namespace convolution::cpu
