// What every OpenCL variant is given.
#pragma once

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace convolution::opencl {

using gpulab::Plan;
using gpulab::opencl::define;
using gpulab::opencl::Grid;
using gpulab::opencl::Kernel;
using gpulab::opencl::Workspace;

struct Job {
  struct Arrays {
    cl::Buffer in;
    cl::Buffer out;
  };

  Job(Problem& problem, Workspace& gpu)
      : shape(problem.shape), filter(gpu.input(problem.filter)), filter_on_host(problem.filter) {
    for (std::size_t i = 0; i < problem.answer.size(); ++i) {
      channels.push_back({gpu.input(problem.original.channels[i]), gpu.output(problem.answer[i])});
    }
  }

  Shape shape;
  cl::Buffer filter;
  std::span<const float> filter_on_host;
  std::vector<Arrays> channels;  // one for a grey picture, and three for a coloured one
};

}  // namespace convolution::opencl
