// The host cannot follow a pointer from cudaMalloc, even after the kernel has finished. It must copy the data back.
#include <cstdio>

__global__ void squares(unsigned* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  constexpr int n = 32;
  unsigned* out = nullptr;
  cudaMalloc(&out, n * sizeof(unsigned));
  squares<<<1, n>>>(out);
  cudaDeviceSynchronize();
  unsigned last = 0;
#ifdef MENDED
  cudaMemcpy(&last, out + n - 1, sizeof(last), cudaMemcpyDeviceToHost);
#else
  last = out[n - 1];  // finding: device-pointer
#endif
  std::printf("%u\n", last);
  cudaFree(out);
}
