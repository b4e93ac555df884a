// Sums over the 32 lanes of a warp, all of which must make each call.
#pragma once

#include "cuda/warps.hpp"

namespace scan::cuda {

inline __device__ unsigned lane() { return threadIdx.x % warp_size; }

// The total of this lane's value and those of the lanes before it, as in step 3.
inline __device__ unsigned scan_warp(unsigned value) {
#pragma unroll
  for (unsigned stride = 1; stride < warp_size; stride *= 2) {
    const unsigned earlier = __shfl_up_sync(all_lanes, value, stride);
    if (lane() >= stride) value += earlier;
  }
  return value;
}

inline __device__ unsigned from_last_lane(unsigned value) { return __shfl_sync(all_lanes, value, last_lane); }

// Every lane gets the total. From compute capability 8.0 on, that is one instruction.
inline __device__ unsigned add_up_warp(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(all_lanes, value);
#else
  return from_last_lane(scan_warp(value));
#endif
}

}  // namespace scan::cuda
