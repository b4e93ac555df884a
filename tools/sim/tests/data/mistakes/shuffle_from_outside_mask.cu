// Only 20 lanes take part, and the mask says so, but some of them fetch from lanes 20 to 31: that value is undefined.
// Let the whole warp take part, with 0 in the spare lanes.
#include <cstdio>

__global__ void warp_sum(unsigned* total, unsigned n) {
  const unsigned lane = threadIdx.x;
  unsigned sum = lane < n ? lane + 1 : 0;
#ifdef MENDED
  const unsigned mask = 0xffffffff;
#else
  const unsigned mask = __ballot_sync(0xffffffff, lane < n);
  if (lane >= n) return;
#endif
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(mask, sum, distance);  // finding: bad-mask
  }
  if (lane == 0) *total = sum;
}

int main() {
  unsigned* total = nullptr;
  cudaMalloc(&total, sizeof(unsigned));
  warp_sum<<<1, 32>>>(total, 20);
  unsigned result = 0;
  cudaMemcpy(&result, total, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u\n", result);
  cudaFree(total);
}
