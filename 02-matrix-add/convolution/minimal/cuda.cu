// Applies a filter to a picture on the GPU, with a thread for each pixel and the filter in constant memory.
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

constexpr int rows = 500;
constexpr int cols = 700;
constexpr int radius = 2;
constexpr int side = 2 * radius + 1;

// Kernels can only read it. That is quick when all the threads of a warp read the same element, as they do here.
__constant__ float device_filter[side * side];

// Each pixel of the answer is a weighted sum of the pixels around it. Those outside the picture count as 0.
__global__ void convolve(const float* in, float* out) {
  const int col = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (row >= rows || col >= cols) return;  // the grid overhangs on two sides
  float sum = 0;
  for (int dy = 0; dy < side; ++dy) {
    for (int dx = 0; dx < side; ++dx) {
      const int y = row + dy - radius;
      const int x = col + dx - radius;
      if (y >= 0 && y < rows && x >= 0 && x < cols) sum += device_filter[dy * side + dx] * in[y * cols + x];
    }
  }
  out[row * cols + col] = sum;
}

// Whole numbers with no simple pattern. They are small, so every sum is exact in whatever order it is added.
std::vector<float> made_up(int count) {
  std::vector<float> numbers(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<float>((i * i + i) % 251);
  return numbers;
}

// The check goes the other way round: each pixel of the input takes its shares away from the answer, which leaves 0.
bool is_right(const float* in, float* out, const float* filter) {
  for (int i = 0; i < rows * cols; ++i) {
    for (int j = 0; j < side * side; ++j) {
      const int row = i / cols - j / side + radius;
      const int col = i % cols - j % side + radius;
      if (row >= 0 && row < rows && col >= 0 && col < cols) out[row * cols + col] -= filter[j] * in[i];
    }
  }
  for (int i = 0; i < rows * cols; ++i) {
    if (out[i] == 0) continue;
    std::printf("wrong: out[%d][%d] is off by %g\n", i / cols, i % cols, out[i]);
    return false;
  }
  return true;
}

int main() {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("No CUDA device");
    return 1;
  }
  const std::vector<float> in = made_up(rows * cols);
  const std::vector<float> filter = made_up(side * side);
  std::vector<float> out(in.size());

  const std::size_t bytes = in.size() * sizeof(float);
  float* device_in = nullptr;
  float* device_out = nullptr;
  CHECK(cudaMalloc(&device_in, bytes));
  CHECK(cudaMalloc(&device_out, bytes));
  CHECK(cudaMemcpy(device_in, in.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpyToSymbol(device_filter, filter.data(), sizeof(device_filter)));

  const dim3 threads(32, 8);
  const dim3 blocks((cols + threads.x - 1) / threads.x, (rows + threads.y - 1) / threads.y);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernel, so the second is the one to time
    CHECK(cudaEventRecord(start));
    convolve<<<blocks, threads>>>(device_in, device_out);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
  }

  CHECK(cudaMemcpy(out.data(), device_out, bytes, cudaMemcpyDeviceToHost));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(cudaFree(device_in));
  CHECK(cudaFree(device_out));

  if (!is_right(in.data(), out.data(), filter.data())) return 1;
  std::printf("right: %d by %d in %.3f ms, not counting the copies\n", rows, cols, milliseconds);
}
