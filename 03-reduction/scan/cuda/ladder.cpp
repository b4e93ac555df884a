// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace scan::cuda {

static gpulab::Ladder steps() {
  return {
      GPULAB_STEP(kogge_stone, "one block; each round doubles what a sum covers"),
      GPULAB_STEP(brent_kung, "one block; up a tree and down again, in fewer additions"),
      GPULAB_STEP(warp_shuffle, "one block; the rounds in registers, a warp at a time"),
      GPULAB_STEP(three_passes, "many blocks: add up the tiles, scan their totals, scan the tiles"),
      GPULAB_STEP(wide_loads, "four elements a thread, in 16-byte loads"),
      GPULAB_STEP(look_back, "one pass: each block looks back for its start").expert(),
      GPULAB_STEP(thrust, "Thrust's inclusive_scan or exclusive_scan, for comparison").library(),
      GPULAB_STEP(cub, "CUB's DeviceScan, for comparison").library(),
  };
}

}  // namespace scan::cuda

gpulab::Ladder gpulab::cuda_ladder() { return scan::cuda::steps(); }
