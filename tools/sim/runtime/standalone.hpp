// A program started by `gpulab sim` reports on itself, to standard error: findings as they come, and the rest at its
// end. In a lesson, which collects the findings itself, none of this happens.
#pragma once

namespace gpulab::sim {

bool is_standalone();

void print_findings();

// Reports what there is to report, and exits with code 1.
[[noreturn]] void end_program();

}  // namespace gpulab::sim
