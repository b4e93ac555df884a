// A row is as long as the number of columns. Multiplying by the number of rows works only for a square matrix.
#include <cstdio>

constexpr unsigned rows = 24;
constexpr unsigned cols = 10;

__global__ void times_table(unsigned* table) {
  const unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
#ifdef MENDED
  table[row * cols + col] = row * col;
#else
  table[row * rows + col] = row * col;  // finding: out-of-bounds
#endif
}

int main() {
  unsigned result[rows][cols] = {};
  unsigned* table = nullptr;
  cudaMalloc(&table, sizeof(result));
  cudaMemset(table, 0, sizeof(result));
  times_table<<<dim3((cols + 7) / 8, (rows + 7) / 8), dim3(8, 8)>>>(table);
  cudaMemcpy(result, table, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u\n", result[6][7], result[rows - 1][cols - 1]);
  cudaFree(table);
}
