// Step 5: sixteen elements a thread, in 16-byte loads.
//
// That puts sixteen times the bytes in flight, and the tree is paid for a sixteenth as often. The code is in
// tile_reduce.cuh; read that now.
//
// Still slow because: on a small input, each further launch costs as much as reading the data. See step 6.
#include "block_reduce.cuh"
#include "passes.hpp"
#include "tile_reduce.cuh"

namespace reduction::cuda {
namespace {

template <Op op>
__global__ void reduce_with(const float* input, std::size_t n, float* partials) {
  const float total = reduce_block<op>(reduce_my_part<op>(input, n, blockIdx.x));
  if (threadIdx.x == 0) partials[blockIdx.x] = total;
}

}  // namespace

Plan wide_loads(const Job& job, Workspace& gpu) {
  const auto reduce = for_op(job.op, reduce_with<Op::sum>, reduce_with<Op::min>, reduce_with<Op::max>);
  const unsigned threads = require_whole_warps(gpu.block_size());
  const auto passes = plan_passes(job, gpu, threads * elements_per_thread);
  return {[=, &gpu] {
    for (const auto& pass : passes) {
      reduce<<<gpu.checked_grid(pass.blocks), threads>>>(pass.input, pass.n, pass.partials);
    }
  }};
}

}  // namespace reduction::cuda
