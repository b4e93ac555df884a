// cudaMalloc counts bytes, not elements: n bytes hold only a quarter of n ints.
#include <cstdio>

__global__ void count_up(int* out, int n) {
  for (int i = static_cast<int>(threadIdx.x); i < n; i += static_cast<int>(blockDim.x)) {
    out[i] = 3 * i;  // finding: out-of-bounds
  }
}

int main() {
  constexpr int n = 256;
  int* out = nullptr;
#ifdef MENDED
  cudaMalloc(&out, n * sizeof(int));
#else
  cudaMalloc(&out, n);
#endif
  count_up<<<1, 64>>>(out, n);
  int first[4] = {};
  cudaMemcpy(first, out, sizeof(first), cudaMemcpyDeviceToHost);
  std::printf("%d %d %d %d\n", first[0], first[1], first[2], first[3]);
  cudaFree(out);
}
