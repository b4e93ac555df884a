// Moves managed memory ahead of its use. CUDA 13 changed the way in which the call names the place to move it to.
#pragma once

#include <cstddef>

#include "cuda/check.hpp"

namespace gpulab::cuda {

// Joins the default stream, and does not wait. `device` is a GPU's number, or cudaCpuDeviceId for the host.
inline void prefetch(const void* array, std::size_t bytes, int device) {
#if CUDART_VERSION >= 13000
  cudaMemLocation place{};
  place.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  place.id = device;
  CUDA_CHECK(cudaMemPrefetchAsync(array, bytes, place, /*flags=*/0));
#else
  CUDA_CHECK(cudaMemPrefetchAsync(array, bytes, device));
#endif
}

}  // namespace gpulab::cuda
