// Adds two vectors on the GPU, with a thread for each element.
//
//   nvcc -std=c++20 -O2 cuda.cu -o cuda && ./cuda
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

// Every CUDA call returns an error code, and an error that is ignored shows up later as a wrong answer.
#define CHECK(call)                                                    \
  if (const cudaError_t error = (call); error != cudaSuccess) {        \
    std::printf("line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
    std::exit(1);                                                      \
  }

// Every thread runs this function. Only blockIdx and threadIdx tell them apart.
__global__ void add(const float* a, const float* b, float* c, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // the last block has threads to spare
}

int main() {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("No CUDA device");
    return 1;
  }
  constexpr int n = 1'000'003;  // a prime, so that no block size divides it
  std::vector<float> a(n);
  std::vector<float> b(n);
  std::vector<float> c(n);
  for (std::size_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(i + 1);
    b[i] = 2 * a[i];
  }

  // The GPU has memory of its own. These pointers mean nothing on the host.
  constexpr std::size_t bytes = n * sizeof(float);
  float* device_a = nullptr;
  float* device_b = nullptr;
  float* device_c = nullptr;
  CHECK(cudaMalloc(&device_a, bytes));
  CHECK(cudaMalloc(&device_b, bytes));
  CHECK(cudaMalloc(&device_c, bytes));
  CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));

  // A launch returns at once, so a clock on the host would stop too soon. Events are stamped by the GPU itself.
  constexpr int threads = 256;
  constexpr int blocks = (n + threads - 1) / threads;
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    CHECK(cudaEventRecord(start));
    add<<<blocks, threads>>>(device_a, device_b, device_c, n);
    CHECK(cudaGetLastError());  // a launch returns no error code of its own
    CHECK(cudaEventRecord(stop));
  }

  CHECK(cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost));  // this waits for the kernel
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_c));

  for (std::size_t i = 0; i < n; ++i) {
    if (c[i] == 3 * a[i]) continue;
    std::printf("wrong: c[%zu] is %.0f, expected %.0f\n", i, c[i], 3 * a[i]);
    return 1;
  }
  std::printf("right: %d elements in %.3f ms, not counting the copies\n", n, milliseconds);
}
