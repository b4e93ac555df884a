// __syncthreads() waits for one block only. Block 0 adds up counts that the other blocks may not have written yet.
// The simplest barrier for a whole grid is the end of the kernel.
#include <cstdio>

constexpr int blocks = 8;
__device__ int counts[blocks];
__device__ int total;

__device__ void add_counts() {
  int sum = 0;
  for (const int count : counts) sum += count;  // finding: race
  total = sum;
}

__global__ void count_multiples() {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int count = __syncthreads_count(i % 3 == 0);
  if (threadIdx.x == 0) counts[blockIdx.x] = count;  // finding: race
#ifndef MENDED
  __syncthreads();
  if (i == 0) add_counts();
#endif
}

#ifdef MENDED
__global__ void finish() { add_counts(); }
#endif

int main() {
  count_multiples<<<blocks, 64>>>();
#ifdef MENDED
  finish<<<1, 1>>>();
#endif
  int result = 0;
  cudaMemcpyFromSymbol(&result, total, sizeof(result));
  std::printf("%d\n", result);
}
