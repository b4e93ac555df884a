// `input` has `rows` rows of `cols` cells. `output` gets `cols` rows of `rows` cells.

constexpr int side = 32;

__global__ void transpose_kernel(const float* input, float* output, int rows, int cols) {
  // The spare column puts the cells of each column in 32 different banks.
  __shared__ float tile[side][side + 1];

  const int col = blockIdx.x * side + threadIdx.x;
  const int row = blockIdx.y * side + threadIdx.y;
  if (row < rows && col < cols) tile[threadIdx.y][threadIdx.x] = input[row * cols + col];
  __syncthreads();

  const int output_col = blockIdx.y * side + threadIdx.x;
  const int output_row = blockIdx.x * side + threadIdx.y;
  if (output_row < cols && output_col < rows) output[output_row * rows + output_col] = tile[threadIdx.x][threadIdx.y];
}

void transpose(const float* input, float* output, int rows, int cols) {
  const dim3 threads(side, side);
  const dim3 blocks((cols + side - 1) / side, (rows + side - 1) / side);
  transpose_kernel<<<blocks, threads>>>(input, output, rows, cols);
}
