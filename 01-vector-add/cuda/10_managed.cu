// Step 10: managed memory, which moves by itself.
//
// Memory from cudaMallocManaged has one address on both sides. When either side touches a page that the other has, it
// stops with a page fault, and the driver moves the page across. The program has no copies, but the bytes still travel.
//
// Still slow because: the driver learns of each page only when a thread is already waiting for it. See step 11.
//
// Parent: 9_zero_copy.cu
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

// The answer stays on the GPU until the host reads it, so a time without these reads would leave out the way back.
void read_every_page(const volatile float* array, std::size_t n) {
  constexpr std::size_t floats_in_a_page = 4096 / sizeof(float);
  for (std::size_t i = 0; i < n; i += floats_in_a_page) {
    [[maybe_unused]] const float value = array[i];  // volatile makes the compiler keep this read
  }
}

}  // namespace

Plan managed(const Job& job, Workspace& gpu) {
  const float* a = gpu.managed_input(job.host.a);
  const float* b = gpu.managed_input(job.host.b);
  float* c = gpu.managed_output(job.host.c);
  const unsigned threads = gpu.block_size();
  const unsigned blocks = gpu.blocks_for(gpulab::divide_up(job.n, 4), threads);

  return {.end_to_end = [=] {
    add<<<blocks, threads>>>(job.op, a, b, c, job.n);
    CUDA_CHECK(cudaDeviceSynchronize());
    read_every_page(c, job.n);
  }};
}

}  // namespace vector_add::cuda
