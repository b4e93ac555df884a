// The grid is rounded up to whole blocks, so 1024 threads run for 1000 elements. The last 24 must do nothing.
#include <cstdio>
#include <vector>

__global__ void squares(int* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef MENDED
  if (i >= n) return;
#endif
  out[i] = static_cast<int>(i * i % n);  // finding: out-of-bounds
}

int main() {
  constexpr unsigned n = 1000;
  int* out = nullptr;
  cudaMalloc(&out, n * sizeof(int));
  squares<<<(n + 255) / 256, 256>>>(out, n);
  std::vector<int> result(n);
  cudaMemcpy(result.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", result[37], result[n - 1]);
  cudaFree(out);
}
