// The copy back was pasted from the copy out. Its pointers were swapped, but its direction was not.
#include <cstdio>
#include <vector>

__global__ void negate(int* data) { data[threadIdx.x] = -data[threadIdx.x]; }

int main() {
  constexpr int n = 64;
  std::vector<int> values(n, 7);
  int* data = nullptr;
  cudaMalloc(&data, n * sizeof(int));
  cudaMemcpy(data, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  negate<<<1, n>>>(data);
#ifdef MENDED
  cudaMemcpy(values.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost);
#else
  cudaMemcpy(values.data(), data, n * sizeof(int), cudaMemcpyHostToDevice);  // finding: bad-copy
#endif
  std::printf("%d\n", values[0]);
  cudaFree(data);
}
