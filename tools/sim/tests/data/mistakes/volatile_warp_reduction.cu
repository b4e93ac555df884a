// Old code trusts a warp to run in lockstep and only marks the array volatile. Since Volta, the lanes of a warp may
// drift apart, so each step needs a __syncwarp().
#include <cstdio>

__global__ void warp_sum(unsigned* total) {
  __shared__ unsigned storage[32];
  volatile unsigned* sums = storage;
  const unsigned lane = threadIdx.x;
  sums[lane] = lane + 1;
  __syncthreads();
  for (unsigned stride = 16; stride > 0; stride /= 2) {
    if (lane < stride) sums[lane] = sums[lane] + sums[lane + stride];  // finding: race
#ifdef MENDED
    __syncwarp();
#endif
  }
  if (lane == 0) *total = sums[0];
}

int main() {
  unsigned* total = nullptr;
  cudaMalloc(&total, sizeof(unsigned));
  warp_sum<<<1, 32>>>(total);
  unsigned result = 0;
  cudaMemcpy(&result, total, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u\n", result);
  cudaFree(total);
}
