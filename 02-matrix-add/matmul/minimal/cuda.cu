// Multiplies two matrices on the GPU, a tile at a time in shared memory.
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

constexpr unsigned tile = 16;

// A thread works out one cell of c. Its block copies a tile of a and one of b, and each number there is used 16 times.
__global__ void multiply(const float* a, const float* b, float* c, unsigned rows, unsigned inner, unsigned cols) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned col = blockIdx.x * tile + x;
  const unsigned row = blockIdx.y * tile + y;
  float sum = 0;
  for (unsigned first = 0; first < inner; first += tile) {
    a_tile[y][x] = row < rows && first + x < inner ? a[row * inner + first + x] : 0;  // zeros past the edge
    b_tile[y][x] = first + y < inner && col < cols ? b[(first + y) * cols + col] : 0;
    __syncthreads();  // the tiles must be whole before anyone reads them
    for (unsigned k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();  // everyone must have read them before they are overwritten
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}

int main() {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("No CUDA device");
    return 1;
  }
  constexpr std::size_t rows = 300;
  constexpr std::size_t inner = 200;
  constexpr std::size_t cols = 500;
  // Small whole numbers, so that nothing is rounded.
  std::vector<float> a(rows * inner);
  std::vector<float> b(inner * cols);
  std::vector<float> c(rows * cols);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(i % 7);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(i % 11);

  float* device_a = nullptr;
  float* device_b = nullptr;
  float* device_c = nullptr;
  CHECK(cudaMalloc(&device_a, a.size() * sizeof(float)));
  CHECK(cudaMalloc(&device_b, b.size() * sizeof(float)));
  CHECK(cudaMalloc(&device_c, c.size() * sizeof(float)));
  CHECK(cudaMemcpy(device_a, a.data(), a.size() * sizeof(float), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b.data(), b.size() * sizeof(float), cudaMemcpyHostToDevice));

  const dim3 threads(tile, tile);
  const dim3 blocks((cols + tile - 1) / tile, (rows + tile - 1) / tile);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    CHECK(cudaEventRecord(start));
    multiply<<<blocks, threads>>>(device_a, device_b, device_c, rows, inner, cols);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
  }

  CHECK(cudaMemcpy(c.data(), device_c, c.size() * sizeof(float), cudaMemcpyDeviceToHost));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_c));

  for (std::size_t i = 0; i < c.size(); ++i) {
    float expected = 0;
    for (std::size_t k = 0; k < inner; ++k) expected += a[i / cols * inner + k] * b[k * cols + i % cols];
    if (c[i] == expected) continue;
    std::printf("wrong: c[%zu][%zu] is %.0f, expected %.0f\n", i / cols, i % cols, c[i], expected);
    return 1;
  }
  std::printf("right: %zu by %zu times %zu by %zu in %.3f ms, not counting the copies\n", rows, inner, inner, cols,
              milliseconds);
}
