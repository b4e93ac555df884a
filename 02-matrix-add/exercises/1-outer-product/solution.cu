// The cell of `table` in row r and column c is a[r] * b[c]. The table is stored row by row.

__global__ void outer_product_kernel(const float* a, const float* b, float* table, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) table[row * cols + col] = a[row] * b[col];
}

void outer_product(const float* a, const float* b, float* table, int rows, int cols) {
  const dim3 threads(32, 8);
  const dim3 blocks((cols + threads.x - 1) / threads.x, (rows + threads.y - 1) / threads.y);
  outer_product_kernel<<<blocks, threads>>>(a, b, table, rows, cols);
}
