// An extern __shared__ array gets its size from the third launch argument. Left out, that size is zero.
#include <cstdio>

__global__ void reverse(unsigned* out) {
  extern __shared__ unsigned tile[];
  const unsigned t = threadIdx.x;
  tile[t] = t * t;  // finding: out-of-bounds
  __syncthreads();
  out[t] = tile[blockDim.x - 1 - t];  // finding: out-of-bounds
}

int main() {
  constexpr int n = 64;
  unsigned result[n] = {};
  unsigned* out = nullptr;
  cudaMalloc(&out, sizeof(result));
#ifdef MENDED
  reverse<<<1, n, n * sizeof(unsigned)>>>(out);
#else
  reverse<<<1, n>>>(out);
#endif
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u\n", result[0], result[n - 2]);
  cudaFree(out);
}
