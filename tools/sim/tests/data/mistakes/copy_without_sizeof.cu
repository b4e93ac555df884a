// cudaMemcpy counts bytes, not elements: only the first quarter of the input reaches the device.
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void triple(int* data) {
  data[threadIdx.x] *= 3;  // finding: unwritten-read
}

int main() {
  constexpr int n = 256;
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 1);
  int* data = nullptr;
  cudaMalloc(&data, n * sizeof(int));
#ifdef MENDED
  cudaMemcpy(data, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#else
  cudaMemcpy(data, values.data(), n, cudaMemcpyHostToDevice);
#endif
  triple<<<1, n>>>(data);
  cudaMemcpy(values.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", values[0], values[n - 1]);
  cudaFree(data);
}
