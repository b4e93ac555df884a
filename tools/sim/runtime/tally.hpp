// Gathers the counts of all sites by kernel and by line.
#pragma once

#include "gpulab_sim/translated.hpp"
#include "timeline.hpp"

namespace gpulab::sim {

// Counts the launch, and returns the root of the kernel's sites.
Site* tally_launch(const Kernel& kernel, const Launch& launch);

// All since the last call, in the order of the first launches. Slow patterns are reported as notes.
std::vector<KernelCounts> take_counts();

}  // namespace gpulab::sim
