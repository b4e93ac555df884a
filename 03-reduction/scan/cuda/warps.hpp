// What the steps that shuffle need to know about warps. A shuffle needs all 32 lanes, so no warp may be partly filled.
#pragma once

#include "cuda/workspace.hpp"

namespace scan::cuda {

using gpulab::cuda::warp_size;

inline constexpr unsigned all_lanes = 0xFFFFFFFF;
inline constexpr unsigned last_lane = warp_size - 1;

// --block-size, or else `preferred`.
inline unsigned block_of_whole_warps(gpulab::cuda::Workspace& gpu, unsigned preferred) {
  const unsigned threads = gpu.block_size(preferred);
  if (threads % warp_size == 0) return threads;
  throw gpulab::Skip("its block size must be a multiple of 32, not " + std::to_string(threads));
}

}  // namespace scan::cuda
