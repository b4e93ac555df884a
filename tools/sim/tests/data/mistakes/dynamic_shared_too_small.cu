// The third launch argument counts bytes, not elements: n bytes of shared memory hold a quarter of n floats.
#include <cstdio>

__global__ void rotate(float* out) {
  extern __shared__ float tile[];
  const unsigned t = threadIdx.x;
  tile[t] = 0.25f * static_cast<float>(t);  // finding: out-of-bounds
  __syncthreads();
  out[t] = tile[(t + 1) % blockDim.x];  // finding: out-of-bounds
}

int main() {
  constexpr int n = 128;
  float result[n] = {};
  float* out = nullptr;
  cudaMalloc(&out, sizeof(result));
#ifdef MENDED
  rotate<<<1, n, n * sizeof(float)>>>(out);
#else
  rotate<<<1, n, n>>>(out);
#endif
  cudaMemcpy(result, out, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%.2f %.2f\n", result[0], result[n - 2]);
  cudaFree(out);
}
