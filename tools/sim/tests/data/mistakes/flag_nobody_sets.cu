// Thread 0 waits for the last thread to raise a flag. The last thread is blockDim.x - 1, so nobody ever raises it.
#include <cstdio>

__device__ int flag;
__device__ int answer;

__global__ void hand_over() {
#ifdef MENDED
  const unsigned last = blockDim.x - 1;
#else
  const unsigned last = blockDim.x;
#endif
  if (threadIdx.x == last) atomicExch(&flag, 42);
  if (threadIdx.x == 0) {
    int seen = 0;
    while (seen == 0) seen = atomicAdd(&flag, 0);  // finding: never-ends
    answer = seen;
  }
}

int main() {
  hand_over<<<1, 64>>>();
  int result = 0;
  cudaMemcpyFromSymbol(&result, answer, sizeof(result));
  std::printf("%d\n", result);
}
