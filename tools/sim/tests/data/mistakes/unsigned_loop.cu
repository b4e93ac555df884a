// An unsigned number is always >= 0. The stride halves down to 0 and stays there, so the loop never ends.
#include <cstdio>

__global__ void add_strides(unsigned* sums) {
  const unsigned t = threadIdx.x;
#ifdef MENDED
  for (unsigned stride = t; stride > 0; stride /= 2) sums[t] += stride;
#else
  for (unsigned stride = t; stride >= 0; stride /= 2) sums[t] += stride;  // finding: never-ends
#endif
}

int main() {
  constexpr int n = 32;
  unsigned result[n] = {};
  unsigned* sums = nullptr;
  cudaMalloc(&sums, sizeof(result));
  cudaMemset(sums, 0, sizeof(result));
  add_strides<<<1, n>>>(sums);
  cudaMemcpy(result, sums, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u\n", result[8], result[n - 1]);
  cudaFree(sums);
}
