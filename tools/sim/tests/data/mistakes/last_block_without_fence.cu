// The last block to take a ticket adds up all the counts. Without fences, another block's ticket can become visible
// before its count does.
#include <cstdio>

constexpr int blocks = 8;
__device__ int counts[blocks];
__device__ unsigned tickets;
__device__ int total;

__global__ void count_multiples() {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const int mine = __syncthreads_count(i % 5 == 0);
  if (threadIdx.x != 0) return;
  counts[blockIdx.x] = mine;  // finding: race
#ifdef MENDED
  __threadfence();
#endif
  if (atomicAdd(&tickets, 1) != blocks - 1) return;
#ifdef MENDED
  __threadfence();
#endif
  int sum = 0;
  for (const int count : counts) sum += count;  // finding: race
  total = sum;
}

int main() {
  count_multiples<<<blocks, 64>>>();
  int result = 0;
  cudaMemcpyFromSymbol(&result, total, sizeof(result));
  std::printf("%d\n", result);
}
