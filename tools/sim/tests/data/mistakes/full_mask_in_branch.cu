// The mask names all 32 lanes, but only 16 enter the branch. The other 16 go on to the barrier and never shuffle.
#include <cstdio>

__global__ void swap_in_lower_half(unsigned* out) {
  __shared__ unsigned values[32];
  const unsigned lane = threadIdx.x;
  unsigned value = 10 * lane;
  if (lane < 16) {
#ifdef MENDED
    value = __shfl_xor_sync(0x0000ffff, value, 1);
#else
    value = __shfl_xor_sync(0xffffffff, value, 1);  // finding: bad-mask
#endif
  }
  values[lane] = value;
  __syncthreads();
  out[lane] = values[31 - lane];
}

int main() {
  unsigned result[32] = {};
  unsigned* out = nullptr;
  cudaMalloc(&out, sizeof(result));
  swap_in_lower_half<<<1, 32>>>(out);
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u %u\n", result[0], result[30], result[31]);
  cudaFree(out);
}
