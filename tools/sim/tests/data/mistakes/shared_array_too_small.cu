// The block grew to 128 threads, but the shared array still has the 64 elements it was first written with.
#include <cstdio>

constexpr int block_size = 128;

__global__ void swap_pairs(unsigned* out) {
#ifdef MENDED
  __shared__ unsigned tile[block_size];
#else
  __shared__ unsigned tile[64];
#endif
  const unsigned t = threadIdx.x;
  tile[t] = 10 * t;  // finding: out-of-bounds
  __syncthreads();
  if (t < 4) out[t] = tile[t ^ 1];
}

int main() {
  unsigned result[4] = {};
  unsigned* out = nullptr;
  cudaMalloc(&out, sizeof(result));
  swap_pairs<<<1, block_size>>>(out);
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u %u %u\n", result[0], result[1], result[2], result[3]);
  cudaFree(out);
}
