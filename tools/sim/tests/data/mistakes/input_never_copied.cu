// Both inputs are allocated on the device, but only one is copied there.
#include <cstdio>
#include <vector>

__global__ void add_to(float* a, const float* b) {
  a[threadIdx.x] += b[threadIdx.x];  // finding: unwritten-read
}

int main() {
  constexpr int n = 128;
  std::vector<float> host_a(n, 1.5f);
  const std::vector<float> host_b(n, 2.25f);
  float* a = nullptr;
  float* b = nullptr;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMemcpy(a, host_a.data(), n * sizeof(float), cudaMemcpyHostToDevice);
#ifdef MENDED
  cudaMemcpy(b, host_b.data(), n * sizeof(float), cudaMemcpyHostToDevice);
#endif
  add_to<<<1, n>>>(a, b);
  cudaMemcpy(host_a.data(), a, n * sizeof(float), cudaMemcpyDeviceToHost);
  std::printf("%.2f\n", host_a[n - 1]);
  cudaFree(a);
  cudaFree(b);
}
