// Memory from cudaMalloc goes back through cudaFree. The host's free() knows nothing about it.
#include <cstdio>
#include <cstdlib>

__global__ void cubes(unsigned* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x * threadIdx.x; }

int main() {
  constexpr int n = 16;
  auto* on_host = static_cast<unsigned*>(std::malloc(n * sizeof(unsigned)));
  if (on_host == nullptr) return 1;
  unsigned* on_device = nullptr;
  cudaMalloc(&on_device, n * sizeof(unsigned));
  cubes<<<1, n>>>(on_device);
  cudaMemcpy(on_host, on_device, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
  std::printf("%u\n", on_host[n - 1]);
  std::free(on_host);
#ifdef MENDED
  cudaFree(on_device);
#else
  std::free(on_device);  // finding: bad-free
#endif
}
