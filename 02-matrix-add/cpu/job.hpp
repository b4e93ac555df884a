// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace matrix_add::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job {
  Job(Problem& problem, Workspace& cpu)
      : a(problem.a.data()),
        b(problem.b.data()),
        c(cpu.host_output(problem.c)),
        rows(problem.rows),
        cols(problem.cols) {}

  const float* a;
  const float* b;
  float* c;
  std::size_t rows;
  std::size_t cols;
};

}  // namespace matrix_add::cpu
