// After the swaps, result is another name for one of the two buffers. Freeing it as well frees that buffer twice.
#include <cstdio>
#include <utility>

__global__ void step(const unsigned* from, unsigned* to) { to[threadIdx.x] = 2 * from[threadIdx.x] + threadIdx.x; }

int main() {
  constexpr int n = 32;
  unsigned* current = nullptr;
  unsigned* next = nullptr;
  cudaMalloc(&current, n * sizeof(unsigned));
  cudaMalloc(&next, n * sizeof(unsigned));
  cudaMemset(current, 0, n * sizeof(unsigned));
  for (int round = 0; round < 3; ++round) {
    step<<<1, n>>>(current, next);
    std::swap(current, next);
  }
  unsigned* result = current;
  unsigned last = 0;
  cudaMemcpy(&last, result + n - 1, sizeof(last), cudaMemcpyDeviceToHost);
  std::printf("%u\n", last);
  cudaFree(current);
  cudaFree(next);
#ifndef MENDED
  cudaFree(result);  // finding: bad-free
#endif
}
