// A launch returns at once. With managed memory there is no cudaMemcpy to wait for the kernel, so the host must.
#include <cstdio>

__global__ void square(int* data) { data[threadIdx.x] *= data[threadIdx.x]; }

int main() {
  constexpr int n = 64;
  int* data = nullptr;
  cudaMallocManaged(&data, n * sizeof(int));
  for (int i = 0; i < n; ++i) data[i] = i;
  square<<<1, n>>>(data);
#ifdef MENDED
  cudaDeviceSynchronize();
#endif
  const int last = data[n - 1];  // finding: not-waited-for
  std::printf("%d\n", last);
  cudaFree(data);
}
