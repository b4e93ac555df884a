// What every CPU variant is given.
#pragma once

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace mutual_info::cpu {

using gpulab::Plan;
using gpulab::cpu::Workspace;

struct Job : Task {
  Job(Problem& whole, Workspace& cpu)
      : Task{whole.estimator, whole.x.data(), whole.y.data(), cpu.host_output(whole.counts),
             cpu.host_output(whole.sums)} {}
};

}  // namespace mutual_info::cpu
