// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace vector_add::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job {
  Job(Problem& problem, Workspace& cpu)
      : op(problem.op), a(problem.a.data()), b(problem.b.data()), c(cpu.host_output(problem.c)), n(problem.size()) {}

  Op op;
  const float* a;
  const float* b;
  float* c;
  std::size_t n;
};

}  // namespace vector_add::cpu
