// In C++ the remainder of a negative number is negative, so the bin is too. The kernel's assert catches it.
#include <cassert>
#include <cstdio>

constexpr int bin_count = 5;

__global__ void count_remainders(int* bins) {
  const int value = static_cast<int>(threadIdx.x) - 3;
#ifdef MENDED
  const int bin = (value % bin_count + bin_count) % bin_count;
#else
  const int bin = value % bin_count;
#endif
  assert(bin >= 0 && bin < bin_count);  // finding: failed-assert
  atomicAdd(&bins[bin], 1);
}

int main() {
  int result[bin_count] = {};
  int* bins = nullptr;
  cudaMalloc(&bins, sizeof(result));
  cudaMemset(bins, 0, sizeof(result));
  count_remainders<<<1, 32>>>(bins);
  cudaMemcpy(result, bins, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%d %d %d %d %d\n", result[0], result[1], result[2], result[3], result[4]);
  cudaFree(bins);
}
