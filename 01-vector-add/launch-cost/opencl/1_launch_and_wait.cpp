// Step 1: a launch and a wait for each addition, as if a kernel were a function.
//
// Still slow because: the host and the device take turns, and each turn is a round trip. See step 2.
#include "job.hpp"

namespace launch_cost::opencl {

Plan launch_and_wait(const Job& job, Workspace& gpu) {
  const std::size_t additions = job.problem.take_fewer(gpu);
  const Kernel add = gpu.kernel("add.cl", "add_once");
  const cl::CommandQueue& queue = gpu.queue();
  return {[=] {
    CL_CHECK(queue.enqueueFillBuffer(job.total, 0.0F, 0, sizeof(float)));
    for (std::size_t i = 0; i < additions; ++i) {
      add({1, 1}, job.total, job.step);
      CL_CHECK(queue.finish());
    }
  }};
}

}  // namespace launch_cost::opencl
