// Every thread of the block must reach a __syncthreads(). Inside the if, only the threads that add do.
#include <cstdio>

constexpr unsigned n = 128;

__global__ void sum_indices(unsigned* out) {
  __shared__ unsigned sums[n];
  const unsigned t = threadIdx.x;
  sums[t] = t;
  __syncthreads();
  for (unsigned stride = n / 2; stride > 0; stride /= 2) {
#ifdef MENDED
    if (t < stride) sums[t] += sums[t + stride];
    __syncthreads();
#else
    if (t < stride) {
      sums[t] += sums[t + stride];
      __syncthreads();  // finding: divergent-barrier
    }
#endif
  }
  if (t == 0) *out = sums[0];
}

int main() {
  unsigned* out = nullptr;
  cudaMalloc(&out, sizeof(unsigned));
  sum_indices<<<1, n>>>(out);
  unsigned result = 0;
  cudaMemcpy(&result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u\n", result);
  cudaFree(out);
}
