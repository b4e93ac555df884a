// Step 1: a launch and a wait for each addition, as if a kernel were a function.
//
// Still slow because: the host and the GPU take turns, and each turn is a round trip over the link. See step 2.
#include "job.hpp"

namespace launch_cost::cuda {
namespace {

__global__ void add(float* total, float step) { *total += step; }

}  // namespace

Plan launch_and_wait(const Job& job, Workspace& gpu) {
  const std::size_t additions = job.problem.take_fewer(gpu);
  return {[=] {
    CUDA_CHECK(cudaMemsetAsync(job.total, 0, sizeof(float)));
    for (std::size_t i = 0; i < additions; ++i) {
      add<<<1, 1>>>(job.total, job.step);
      CUDA_CHECK(cudaDeviceSynchronize());
    }
  }};
}

}  // namespace launch_cost::cuda
