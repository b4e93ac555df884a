// Each thread reads an element of the tile that another thread stores, with no __syncthreads() in between.
#include <cstdio>
#include <numeric>
#include <vector>

constexpr int n = 128;

__global__ void reverse(int* data) {
  __shared__ int tile[n];
  const unsigned t = threadIdx.x;
  tile[t] = data[t];  // finding: race
#ifdef MENDED
  __syncthreads();
#endif
  data[t] = tile[n - 1 - t];  // finding: race
}

int main() {
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 1);
  int* data = nullptr;
  cudaMalloc(&data, n * sizeof(int));
  cudaMemcpy(data, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  reverse<<<1, n>>>(data);
  cudaMemcpy(values.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", values[0], values[n - 1]);
  cudaFree(data);
}
