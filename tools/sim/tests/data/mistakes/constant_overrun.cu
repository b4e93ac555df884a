// A filter of radius 2 has 2 * 2 + 1 weights, the centre included. The __constant__ table is one short.
#include <cstdio>

constexpr int radius = 2;
#ifdef MENDED
__constant__ int weights[2 * radius + 1] = {1, 4, 6, 4, 1};
#else
__constant__ int weights[2 * radius] = {1, 4, 6, 4};
#endif

__global__ void smooth_parabola(int* out, int taps) {
  const int i = static_cast<int>(threadIdx.x);
  int sum = 0;
  for (int k = 0; k < taps; ++k) {
    const int x = i + k - radius;
    sum += weights[k] * x * x;  // finding: out-of-bounds
  }
  out[i] = sum;
}

int main() {
  constexpr int n = 32;
  int result[n] = {};
  int* out = nullptr;
  cudaMalloc(&out, sizeof(result));
  smooth_parabola<<<1, n>>>(out, 2 * radius + 1);
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", result[0], result[n - 1]);
  cudaFree(out);
}
