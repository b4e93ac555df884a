// A __syncthreads() in each branch makes two barriers, and neither is reached by the whole block.
#include <cstdio>

constexpr unsigned n = 64;

__global__ void collatz_step(unsigned* out) {
  __shared__ unsigned next[n];
  const unsigned t = threadIdx.x;
#ifdef MENDED
  next[t] = t % 2 == 0 ? t / 2 : 3 * t + 1;
  __syncthreads();
#else
  if (t % 2 == 0) {
    next[t] = t / 2;
    __syncthreads();  // finding: divergent-barrier
  } else {
    next[t] = 3 * t + 1;
    __syncthreads();  // finding: divergent-barrier
  }
#endif
  out[t] = next[n - 1 - t];
}

int main() {
  unsigned result[n] = {};
  unsigned* out = nullptr;
  cudaMalloc(&out, sizeof(result));
  collatz_step<<<1, n>>>(out);
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u\n", result[0], result[1]);
  cudaFree(out);
}
