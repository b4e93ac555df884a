// Step 4: add within a warp through registers.
//
// The 32 lanes of a warp can read each other's registers, so five halvings need neither shared memory nor a barrier.
// One barrier then does for the whole block. The code is in block_reduce.cuh; read that now.
//
// Still slow because: each thread loads one float, too little in flight to fill the memory bus. See step 5.
#include "block_reduce.cuh"
#include "passes.hpp"

namespace reduction::cuda {
namespace {

template <Op op>
__global__ void reduce_with(const float* input, std::size_t n, float* partials) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const float total = reduce_block<op>(i < n ? input[i] : identity<op>());
  if (threadIdx.x == 0) partials[blockIdx.x] = total;
}

}  // namespace

Plan warp_shuffle(const Job& job, Workspace& gpu) {
  const auto reduce = for_op(job.op, reduce_with<Op::sum>, reduce_with<Op::min>, reduce_with<Op::max>);
  const unsigned threads = require_whole_warps(gpu.block_size());
  const auto passes = plan_passes(job, gpu, threads);
  return {[=, &gpu] {
    for (const auto& pass : passes) {
      reduce<<<gpu.checked_grid(pass.blocks), threads>>>(pass.input, pass.n, pass.partials);
    }
  }};
}

}  // namespace reduction::cuda
