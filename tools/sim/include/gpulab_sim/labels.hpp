// Not a part of CUDA. A program that allocates on behalf of another's code can say what that code calls each array.
#pragma once

namespace gpulab::sim {

// Findings then say "the array LABEL", and not where it was allocated.
void label_allocation(const void* allocation, const char* label);

}  // namespace gpulab::sim
