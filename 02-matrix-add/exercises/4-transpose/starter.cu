// `input` has `rows` rows of `cols` cells. `output` gets `cols` rows of `rows` cells.

constexpr int side = 32;

__global__ void transpose_kernel(const float* input, float* output, int rows, int cols) {
  const int col = blockIdx.x * side + threadIdx.x;
  const int row = blockIdx.y * side + threadIdx.y;
  if (row < rows && col < cols) output[col * rows + row] = input[row * cols + col];
}

void transpose(const float* input, float* output, int rows, int cols) {
  const dim3 threads(side, side);
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  transpose_kernel<<<blocks, threads>>>(input, output, rows, cols);
}
