// Adds to counts[shade] the number of pixels of that shade.

constexpr int shades = 64;
constexpr int threads = 256;

__global__ void histogram_kernel(const int* pixels, int* counts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&counts[pixels[i]], 1);
}

void histogram(const int* pixels, int* counts, int n) {
  histogram_kernel<<<(n + threads - 1) / threads, threads>>>(pixels, counts, n);
}
