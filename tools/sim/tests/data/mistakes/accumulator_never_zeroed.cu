// cudaMalloc does not clear memory, so the sum starts from whatever was there. Often that is 0, which hides the bug.
#include <cstdio>

__global__ void sum_indices(unsigned* total) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, i);  // finding: unwritten-read
}

int main() {
  unsigned* total = nullptr;
  cudaMalloc(&total, sizeof(unsigned));
#ifdef MENDED
  cudaMemset(total, 0, sizeof(unsigned));
#endif
  sum_indices<<<4, 64>>>(total);
  unsigned result = 0;
  cudaMemcpy(&result, total, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u\n", result);
  cudaFree(total);
}
