// Reductions over the lanes of a warp, all of which must call them, and get the result.
#pragma once

#include "totals.cuh"

namespace kmeans::cuda {

// Over each run of so many neighbouring lanes.
template <unsigned lanes>
__device__ float sum_of_lanes(float own) {
  for (int flip = lanes / 2; flip > 0; flip /= 2) own += __shfl_xor_sync(all_lanes, own, flip);
  return own;
}

inline __device__ float greatest_of_lanes(float own) {
  for (int flip = warp_size / 2; flip > 0; flip /= 2) own = fmaxf(own, __shfl_xor_sync(all_lanes, own, flip));
  return own;
}

}  // namespace kmeans::cuda
