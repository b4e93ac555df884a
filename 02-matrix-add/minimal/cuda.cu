// Adds two matrices on the GPU, with a two-dimensional grid of threads.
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

// A matrix is one array, row after row. Neighbouring threads differ in x, so x must be the column.
__global__ void add(const float* a, const float* b, float* c, unsigned rows, unsigned cols) {
  const unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;  // the grid overhangs on two sides
  const unsigned i = row * cols + col;
  c[i] = a[i] + b[i];
}

int main() {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("No CUDA device");
    return 1;
  }
  constexpr int rows = 1000;
  constexpr int cols = 1500;
  constexpr std::size_t n = std::size_t{rows} * cols;
  std::vector<float> a(n);
  std::vector<float> b(n);
  std::vector<float> c(n);
  for (std::size_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(i + 1);
    b[i] = 2 * a[i];
  }

  constexpr std::size_t bytes = n * sizeof(float);
  float* device_a = nullptr;
  float* device_b = nullptr;
  float* device_c = nullptr;
  CHECK(cudaMalloc(&device_a, bytes));
  CHECK(cudaMalloc(&device_b, bytes));
  CHECK(cudaMalloc(&device_c, bytes));
  CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));

  const dim3 threads(32, 8);
  const dim3 blocks((cols + threads.x - 1) / threads.x, (rows + threads.y - 1) / threads.y);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    CHECK(cudaEventRecord(start));
    add<<<blocks, threads>>>(device_a, device_b, device_c, rows, cols);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
  }

  CHECK(cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_c));

  for (std::size_t i = 0; i < n; ++i) {
    if (c[i] == 3 * a[i]) continue;
    std::printf("wrong: c[%zu][%zu] is %.0f, expected %.0f\n", i / cols, i % cols, c[i], 3 * a[i]);
    return 1;
  }
  std::printf("right: %d by %d in %.3f ms, not counting the copies\n", rows, cols, milliseconds);
}
