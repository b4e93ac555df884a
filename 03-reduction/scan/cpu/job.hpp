// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace scan::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job {
  Job(Problem& whole, Workspace& cpu)
      : values(as_unsigned(whole.values.data())),
        n(whole.size()),
        exclusive(whole.exclusive),
        sums(as_unsigned(cpu.host_output(whole.sums))) {}

  const unsigned* values;
  std::size_t n;
  bool exclusive;
  unsigned* sums;
};

}  // namespace scan::cpu
