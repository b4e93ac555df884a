// atomicCAS and atomicExch order nothing but the lock itself. Without fences, the next holder of the lock may still
// see the old value of the data that it guards.
#include <cstdio>

__device__ int lock;
__device__ unsigned total;

__global__ void add_block_numbers() {
  if (threadIdx.x != 0) return;
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
#ifdef MENDED
  __threadfence();
#endif
  total += blockIdx.x + 1;  // finding: race
#ifdef MENDED
  __threadfence();
#endif
  atomicExch(&lock, 0);
}

int main() {
  add_block_numbers<<<16, 32>>>();
  unsigned result = 0;
  cudaMemcpyFromSymbol(&result, total, sizeof(result));
  std::printf("%u\n", result);
}
