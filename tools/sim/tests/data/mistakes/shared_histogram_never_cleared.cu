// Shared memory starts with whatever an earlier block left in it. Each block must clear its bins before it counts.
#include <cstdio>

constexpr unsigned bin_count = 8;

__global__ void histogram(unsigned* bins) {
  __shared__ unsigned block_bins[bin_count];
  const unsigned t = threadIdx.x;
#ifdef MENDED
  if (t < bin_count) block_bins[t] = 0;
  __syncthreads();
#endif
  const unsigned i = blockIdx.x * blockDim.x + t;
  atomicAdd(&block_bins[i * i % bin_count], 1);  // finding: unwritten-read
  __syncthreads();
  if (t < bin_count) atomicAdd(&bins[t], block_bins[t]);  // finding: unwritten-read
}

int main() {
  unsigned result[bin_count] = {};
  unsigned* bins = nullptr;
  cudaMalloc(&bins, sizeof(result));
  cudaMemset(bins, 0, sizeof(result));
  histogram<<<4, 64>>>(bins);
  cudaMemcpy(result, bins, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u %u %u\n", result[0], result[1], result[2], result[4]);
  cudaFree(bins);
}
