// The kernel leaves one count for each block, but the copy back asks for one for each thread.
#include <cstdio>
#include <vector>

__global__ void count_multiples(int* counts) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int count = __syncthreads_count(i % 7 == 0);
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

int main() {
  constexpr int n = 256;
  constexpr int blocks = 4;
  int* counts = nullptr;
  cudaMalloc(&counts, blocks * sizeof(int));
  count_multiples<<<blocks, n / blocks>>>(counts);
  std::vector<int> result(n);
#ifdef MENDED
  cudaMemcpy(result.data(), counts, blocks * sizeof(int), cudaMemcpyDeviceToHost);
#else
  cudaMemcpy(result.data(), counts, n * sizeof(int), cudaMemcpyDeviceToHost);  // finding: bad-copy
#endif
  std::printf("%d %d %d %d\n", result[0], result[1], result[2], result[3]);
  cudaFree(counts);
}
