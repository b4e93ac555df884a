// In one step of the scan, a thread reads an element that its owner is changing. All must read before any writes.
#include <cstdio>

constexpr unsigned n = 128;

__global__ void prefix_sums(unsigned* out) {
  __shared__ unsigned sums[n];
  const unsigned t = threadIdx.x;
  sums[t] = t + 1;
  __syncthreads();
  for (unsigned distance = 1; distance < n; distance *= 2) {
#ifdef MENDED
    const unsigned left = t >= distance ? sums[t - distance] : 0;
    __syncthreads();
    sums[t] += left;
#else
    if (t >= distance) sums[t] += sums[t - distance];  // finding: race
#endif
    __syncthreads();
  }
  out[t] = sums[t];
}

int main() {
  unsigned result[n] = {};
  unsigned* out = nullptr;
  cudaMalloc(&out, sizeof(result));
  prefix_sums<<<1, n>>>(out);
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u\n", result[9], result[n - 1]);
  cudaFree(out);
}
