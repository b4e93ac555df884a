// Step 11: managed memory, moved before it is needed.
//
// A prefetch tells the driver which pages will be wanted where, so that it moves them in large pieces and nobody meets
// a page fault. It is only a hint: without it the answer is the same. prefetch() is one call of cudaMemPrefetchAsync.
//
// What remains: the link, which c crosses twice, and the driver's bookkeeping for each page.
//
// Parent: 10_managed.cu
#include "cuda/prefetch.hpp"
#include "job.hpp"

namespace vector_add::cuda {
namespace {

__global__ void add(Op op, const float* a, const float* b, float* c, std::size_t n) {
  const std::size_t first = 4 * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 4 <= n) {
    const float4 x = *reinterpret_cast<const float4*>(a + first);
    const float4 y = *reinterpret_cast<const float4*>(b + first);
    *reinterpret_cast<float4*>(c + first) =
        make_float4(apply(op, x.x, y.x), apply(op, x.y, y.y), apply(op, x.z, y.z), apply(op, x.w, y.w));
  } else {
    for (std::size_t i = first; i < n; ++i) c[i] = apply(op, a[i], b[i]);  // the last one to three elements
  }
}

}  // namespace

Plan prefetched(const Job& job, Workspace& gpu) {
  using gpulab::cuda::prefetch;
  const float* a = gpu.managed_input(job.host.a);
  const float* b = gpu.managed_input(job.host.b);
  float* c = gpu.managed_output(job.host.c);
  const unsigned threads = gpu.block_size();
  const unsigned blocks = gpu.blocks_for(gpulab::divide_up(job.n, 4), threads);
  const std::size_t bytes = job.n * sizeof(float);
  const int device = gpu.device_index();

  return {.end_to_end = [=] {
    prefetch(a, bytes, device);
    prefetch(b, bytes, device);
    prefetch(c, bytes, device);  // a store to an absent page faults too
    add<<<blocks, threads>>>(job.op, a, b, c, job.n);
    prefetch(c, bytes, cudaCpuDeviceId);
    CUDA_CHECK(cudaDeviceSynchronize());
  }};
}

}  // namespace vector_add::cuda
