// A block holds at most 1024 threads. The launch is refused, nothing checks for the error, and the kernel never runs.
#include <cstdio>
#include <vector>

__global__ void increment(int* data, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += 1;
}

int main() {
  constexpr unsigned n = 2000;
  std::vector<int> values(n, 9);
  int* data = nullptr;
  cudaMalloc(&data, n * sizeof(int));
  cudaMemcpy(data, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef MENDED
  increment<<<(n + 255) / 256, 256>>>(data, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
#else
  increment<<<1, n>>>(data, n);  // finding: unchecked-launch
#endif
  cudaMemcpy(values.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d\n", values[n - 1]);
  cudaFree(data);
}
