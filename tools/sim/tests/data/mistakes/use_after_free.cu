// The input is freed after the first launch, although the second launch reads it too.
#include <cstdio>

__global__ void scale(const int* in, int* out, int factor) {
  out[threadIdx.x] = factor * in[threadIdx.x];  // finding: use-after-free
}

int main() {
  constexpr int n = 4;
  const int values[n] = {1, 2, 3, 4};
  int result[2][n] = {};
  int* in = nullptr;
  int* out = nullptr;
  cudaMalloc(&in, sizeof(values));
  cudaMalloc(&out, sizeof(result));
  cudaMemcpy(in, values, sizeof(values), cudaMemcpyHostToDevice);
  scale<<<1, n>>>(in, out, 2);
  cudaDeviceSynchronize();
#ifdef MENDED
  scale<<<1, n>>>(in, out + n, 3);
  cudaDeviceSynchronize();
  cudaFree(in);
#else
  cudaFree(in);
  scale<<<1, n>>>(in, out + n, 3);
#endif
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", result[0][n - 1], result[1][n - 1]);
  cudaFree(out);
}
