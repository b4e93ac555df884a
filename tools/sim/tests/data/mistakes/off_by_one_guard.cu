// The guard says i <= n, which lets one thread through to the element just past the end.
#include <cstdio>
#include <vector>

__global__ void halves(float* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef MENDED
  if (i < n) out[i] = 0.5f * static_cast<float>(i);
#else
  if (i <= n) out[i] = 0.5f * static_cast<float>(i);  // finding: out-of-bounds
#endif
}

int main() {
  constexpr unsigned n = 300;
  float* out = nullptr;
  cudaMalloc(&out, n * sizeof(float));
  halves<<<(n + 127) / 128, 128>>>(out, n);
  std::vector<float> result(n);
  cudaMemcpy(result.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost);
  std::printf("%.1f %.1f\n", result[1], result[n - 1]);
  cudaFree(out);
}
