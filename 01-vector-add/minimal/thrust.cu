// Thrust's vectors own device memory and free it again, so this has no cudaMalloc. Our own kernel can still use them.
//
//   nvcc -std=c++20 -O2 thrust.cu -o thrust && ./thrust
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reverse.h>
#include <thrust/sequence.h>

#include <chrono>
#include <cstdio>

__global__ void add(const float* a, const float* b, float* c, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

int main() {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("No CUDA device");
    return 1;
  }
  constexpr unsigned n = 50;
  thrust::device_vector<float> a(n);
  thrust::sequence(a.begin(), a.end());  // 0, 1, 2, ..., written by a kernel of Thrust's
  thrust::device_vector<float> b = a;
  thrust::reverse(b.begin(), b.end());
  thrust::device_vector<float> c(n);

  const auto start = std::chrono::steady_clock::now();
  // A kernel cannot take a vector, only the plain pointer inside it.
  add<<<1, n>>>(thrust::raw_pointer_cast(a.data()), thrust::raw_pointer_cast(b.data()),
                thrust::raw_pointer_cast(c.data()), n);
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    std::puts(cudaGetErrorString(error));
    return 1;
  }
  const thrust::host_vector<float> sums = c;  // assigning copies across, and waits for the kernel
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  const thrust::host_vector<float> firsts = a;
  const thrust::host_vector<float> seconds = b;
  bool is_right = true;
  for (unsigned i = 0; i < n; ++i) {
    std::printf("%2.0f + %2.0f = %2.0f%s", firsts[i], seconds[i], sums[i], i % 5 == 4 ? "\n" : "    ");
    is_right = is_right && sums[i] == n - 1;
  }
  std::printf("%s: %.3f ms, with loading the kernel and copying back\n", is_right ? "right" : "wrong", time.count());
  return is_right ? 0 : 1;
}
