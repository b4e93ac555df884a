// The simulated devices, which are all alike.
#pragma once

#include "api_call.hpp"

namespace gpulab::sim {

// Of the host thread that asks.
int current_device();
void require_device(int device);
// Whether kernels on `device` may touch memory on `owner`.
bool can_reach(int device, int owner);

}  // namespace gpulab::sim
