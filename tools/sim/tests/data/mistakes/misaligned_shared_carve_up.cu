// Two arrays share the dynamic shared memory. After an odd number of ints, a double is not on an 8-byte boundary.
// Put the type with the largest alignment first.
#include <cstdio>

__global__ void weigh(double* out) {
  extern __shared__ double storage[];
  const unsigned n = blockDim.x;
#ifdef MENDED
  double* weights = storage;
  auto* counts = reinterpret_cast<unsigned*>(weights + n);
#else
  auto* counts = reinterpret_cast<unsigned*>(storage);
  auto* weights = reinterpret_cast<double*>(counts + n);
#endif
  const unsigned t = threadIdx.x;
  counts[t] = t + 1;
  weights[t] = 0.5 * t;  // finding: misaligned
  __syncthreads();
  out[t] = counts[n - 1 - t] * weights[(t + 1) % n];
}

int main() {
  constexpr int n = 33;
  double result[n] = {};
  double* out = nullptr;
  cudaMalloc(&out, sizeof(result));
  weigh<<<1, n, n * (sizeof(unsigned) + sizeof(double))>>>(out);
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%.1f %.1f\n", result[0], result[10]);
  cudaFree(out);
}
