// += is a read and then a write. When all threads do it to one variable, most of the additions are lost.
#include <cstdio>

__global__ void sum_indices(unsigned* total) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef MENDED
  atomicAdd(total, i);
#else
  *total += i;  // finding: race
#endif
}

int main() {
  unsigned* total = nullptr;
  cudaMalloc(&total, sizeof(unsigned));
  cudaMemset(total, 0, sizeof(unsigned));
  sum_indices<<<4, 128>>>(total);
  unsigned result = 0;
  cudaMemcpy(&result, total, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u\n", result);
  cudaFree(total);
}
