// A tiled product needs two barriers a step. Without the second, a fast thread loads the next tile while a slow one
// is still multiplying with this one.
#include <cstdio>
#include <vector>

constexpr unsigned n = 32;
constexpr unsigned width = 16;

__global__ void square_matrix(const int* in, int* out) {
  __shared__ int a[width][width];
  __shared__ int b[width][width];
  const unsigned x = threadIdx.x, col = blockIdx.x * width + x;
  const unsigned y = threadIdx.y, row = blockIdx.y * width + y;
  int sum = 0;
  for (unsigned base = 0; base < n; base += width) {
    a[y][x] = in[row * n + base + x];    // finding: race
    b[y][x] = in[(base + y) * n + col];  // finding: race
    __syncthreads();
    for (unsigned k = 0; k < width; ++k) sum += a[y][k] * b[k][x];  // finding: race
#ifdef MENDED
    __syncthreads();
#endif
  }
  out[row * n + col] = sum;
}

int main() {
  constexpr unsigned count = n * n;
  std::vector<int> values(count);
  for (unsigned i = 0; i < count; ++i) values[i] = static_cast<int>(i % 7);
  int* in = nullptr;
  int* out = nullptr;
  cudaMalloc(&in, count * sizeof(int));
  cudaMalloc(&out, count * sizeof(int));
  cudaMemcpy(in, values.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  square_matrix<<<dim3(n / width, n / width), dim3(width, width)>>>(in, out);
  cudaMemcpy(values.data(), out, count * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", values.front(), values.back());
  cudaFree(in);
  cudaFree(out);
}
