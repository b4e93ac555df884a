// The data is copied to the device, but the kernel is given the host's array instead of the copy.
#include <cstdio>
#include <vector>

__global__ void increment(int* data) {
  data[threadIdx.x] += 1;  // finding: host-pointer
}

int main() {
  constexpr int n = 64;
  std::vector<int> on_host(n, 41);
  int* on_device = nullptr;
  cudaMalloc(&on_device, n * sizeof(int));
  cudaMemcpy(on_device, on_host.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef MENDED
  increment<<<1, n>>>(on_device);
#else
  increment<<<1, n>>>(on_host.data());
#endif
  cudaMemcpy(on_host.data(), on_device, n * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d\n", on_host[n - 1]);
  cudaFree(on_device);
}
