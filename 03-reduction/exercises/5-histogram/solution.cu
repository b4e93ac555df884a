// Adds to counts[shade] the number of pixels of that shade.

constexpr int shades = 64;
constexpr int threads = 256;
constexpr int pixels_per_thread = 8;

__global__ void histogram_kernel(const int* pixels, int* counts, int n) {
  __shared__ int block_counts[shades];
  if (threadIdx.x < shades) block_counts[threadIdx.x] = 0;
  __syncthreads();  // all counters are cleared, before any thread counts

  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) atomicAdd(&block_counts[pixels[i]], 1);
  __syncthreads();  // all have counted, before the counters are read

  if (threadIdx.x < shades) atomicAdd(&counts[threadIdx.x], block_counts[threadIdx.x]);
}

void histogram(const int* pixels, int* counts, int n) {
  const int per_block = threads * pixels_per_thread;
  histogram_kernel<<<(n + per_block - 1) / per_block, threads>>>(pixels, counts, n);
}
