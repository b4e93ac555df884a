// Each thread subtracts its left neighbour, but element 0 has none: thread 0 reads in[-1].
#include <cstdio>
#include <vector>

__global__ void differences(const int* in, int* out) {
  const int i = static_cast<int>(threadIdx.x);
#ifdef MENDED
  const int left = i > 0 ? in[i - 1] : 0;
#else
  const int left = in[i - 1];  // finding: out-of-bounds
#endif
  out[i] = in[i] - left;
}

int main() {
  constexpr int n = 128;
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i) values[i] = i * i + 5;
  int* in = nullptr;
  int* out = nullptr;
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  cudaMemcpy(in, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  differences<<<1, n>>>(in, out);
  cudaMemcpy(values.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d %d %d\n", values[0], values[1], values[n - 1]);
  cudaFree(in);
  cudaFree(out);
}
