// What the `sim` back end asks of the runtime, beyond CUDA's own calls.
#pragma once

#include "harness/simulator.hpp"

namespace gpulab::sim {

// As SimulatedDevice::diagnose().
Diagnosis take_diagnosis();
// For the start of an allocation.
void mark_unwritten(void* array, std::size_t bytes);

}  // namespace gpulab::sim
