// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace reduction::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job {
  Job(Problem& whole, Workspace& cpu)
      : op(whole.op),
        values(whole.values.data()),
        n(whole.size()),
        answer(cpu.host_output(whole.answer)),
        problem(whole) {}

  Op op;
  const float* values;
  std::size_t n;
  float* answer;
  Problem& problem;
};

}  // namespace reduction::cpu
