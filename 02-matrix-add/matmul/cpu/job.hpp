// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace matmul::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job : Shape {
  Job(Problem& problem, Workspace& cpu)
      : Shape(problem.shape), a(problem.a.data()), b(problem.b.data()), c(cpu.host_output(problem.c)) {}

  const float* a;
  const float* b;
  float* c;
};

}  // namespace matmul::cpu
