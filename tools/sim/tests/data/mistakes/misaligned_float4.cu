// A float4 must lie on a 16-byte boundary. One float into an allocation, the address is only a multiple of 4.
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void sum_fours(const float* in, float* out) {
  const size_t i = threadIdx.x;
#ifdef MENDED
  const float4 v = make_float4(in[4 * i], in[4 * i + 1], in[4 * i + 2], in[4 * i + 3]);
#else
  const float4 v = reinterpret_cast<const float4*>(in)[i];  // finding: misaligned
#endif
  out[i] = v.x + v.y + v.z + v.w;
}

int main() {
  constexpr int groups = 32;
  std::vector<float> values(1 + 4 * groups);  // a header, then the groups of four
  std::iota(values.begin(), values.end(), 0.0f);
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, values.size() * sizeof(float));
  cudaMalloc(&out, groups * sizeof(float));
  cudaMemcpy(in, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  sum_fours<<<1, groups>>>(in + 1, out);
  cudaMemcpy(values.data(), out, groups * sizeof(float), cudaMemcpyDeviceToHost);
  std::printf("%.0f %.0f\n", values[0], values[groups - 1]);
  cudaFree(in);
  cudaFree(out);
}
