// Step 8: the same transfers, from pinned memory.
//
// Memory from cudaMallocHost is page-locked, so the GPU's copy engine reads and writes it directly. Pinning is itself
// slow: it pays for a buffer that is used many times.
//
// Still slow because: the link carries data both ways at once, and this uses one way at a time. See step 9.
#include "job.hpp"

namespace vector_add::cuda {

Plan wide_loads(const Job& job, Workspace& gpu);

Plan pinned(const Job& job, Workspace& gpu) {
  const float* host_a = gpu.pinned_input(job.host.a);
  const float* host_b = gpu.pinned_input(job.host.b);
  float* host_c = gpu.pinned_output(job.host.c);
  const std::size_t bytes = job.n * sizeof(float);

  const gpulab::Action add = wide_loads(job, gpu).compute;
  const auto copy_add_copy = [=] {
    CUDA_CHECK(cudaMemcpy(job.a, host_a, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(job.b, host_b, bytes, cudaMemcpyHostToDevice));
    add();
    CUDA_CHECK(cudaMemcpy(host_c, job.c, bytes, cudaMemcpyDeviceToHost));
  };
  return {.compute = add, .end_to_end = copy_add_copy};
}

}  // namespace vector_add::cuda
