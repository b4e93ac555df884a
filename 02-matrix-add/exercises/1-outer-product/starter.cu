// The cell of `table` in row r and column c is a[r] * b[c]. The table is stored row by row.

__global__ void outer_product_kernel(const float* a, const float* b, float* table, int rows, int cols) {
  // Your kernel goes here.
}

void outer_product(const float* a, const float* b, float* table, int rows, int cols) {
  // Launch it here. The arrays are already on the device.
}
