// The stencil writes into the array it reads, so a thread may see a neighbour's old value or its new one.
#include <cstdio>
#include <vector>

__global__ void blur(const int* in, int* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0 || i >= n - 1) return;
  const int sum = in[i - 1] + in[i] + in[i + 1];  // finding: race
  out[i] = sum / 3;                               // finding: race
}

int main() {
  constexpr int n = 256;
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i) values[i] = i % 4 * 30;
  int* in = nullptr;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out = in;
#ifdef MENDED
  cudaMalloc(&out, n * sizeof(int));
#endif
  blur<<<n / 64, 64>>>(in, out, n);
  cudaMemcpy(&values[1], out + 1, (n - 2) * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d %d %d\n", values[1], values[63], values[64]);
  cudaFree(in);
#ifdef MENDED
  cudaFree(out);
#endif
}
