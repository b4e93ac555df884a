// Step 7: the transfers, written out. From here on, watch the end-to-end time.
//
// These are the copies that the harness made for steps 1 to 6. They take far longer than the kernel.
//
// Still slow because: the system may move ordinary memory at any moment, so the GPU cannot read it directly. The driver
// first copies each piece into a page-locked buffer of its own. See step 8.
#include "job.hpp"

namespace vector_add::cuda {

Plan wide_loads(const Job& job, Workspace& gpu);

Plan pageable(const Job& job, Workspace& gpu) {
  const float* host_a = job.host.a.data();
  const float* host_b = job.host.b.data();
  float* host_c = job.host.c.data();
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
