// What every CUDA variant is given.
#pragma once

#include <cuda_fp16.h>

#include "cuda/workspace.hpp"
#include "grid.hpp"
#include "intensity.hpp"
#include "problem.hpp"

namespace matmul::cuda {

using gpulab::Plan;
using gpulab::cuda::Workspace;

struct Job : Shape {
  Job(Problem& problem, Workspace& gpu)
      : Shape(problem.shape), a(gpu.input(problem.a)), b(gpu.input(problem.b)), c(gpu.output(problem.c)) {}

  const float* a;
  const float* b;
  float* c;
};

// For the tensor cores: the same numbers, in 16 bits each.
struct HalfJob : Shape {
  HalfJob(Problem& problem, Workspace& gpu) : Shape(problem.shape) {
    if (problem.precision != Precision::half) throw gpulab::Skip("it runs only with --precision half");
    a = reinterpret_cast<const __half*>(gpu.input(problem.half_a));
    b = reinterpret_cast<const __half*>(gpu.input(problem.half_b));
    c = gpu.output(problem.c);
    gpu.check_with([&problem] { problem.check_tensor_cores(); });
  }

  const __half* a;
  const __half* b;
  float* c;
};

}  // namespace matmul::cuda
