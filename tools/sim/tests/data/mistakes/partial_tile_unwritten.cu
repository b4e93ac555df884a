// The last block has fewer elements than threads. Its spare threads store nothing, yet the sum reads the whole tile.
#include <cstdio>

constexpr unsigned block_size = 64;

__global__ void sum_indices(unsigned* total, unsigned n) {
  __shared__ unsigned tile[block_size];
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * block_size + t;
#ifdef MENDED
  tile[t] = i < n ? i : 0;
#else
  if (i < n) tile[t] = i;
#endif
  __syncthreads();
  for (unsigned stride = block_size / 2; stride > 0; stride /= 2) {
    if (t < stride) tile[t] += tile[t + stride];  // finding: unwritten-read
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, tile[0]);
}

int main() {
  constexpr unsigned n = 170;
  unsigned* total = nullptr;
  cudaMalloc(&total, sizeof(unsigned));
  cudaMemset(total, 0, sizeof(unsigned));
  sum_indices<<<(n + block_size - 1) / block_size, block_size>>>(total, n);
  unsigned result = 0;
  cudaMemcpy(&result, total, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u\n", result);
  cudaFree(total);
}
