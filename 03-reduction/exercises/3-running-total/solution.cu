// Each cell of `output` is the sum of its row of `input`, from the latest 0 up to and including that cell. A block
// takes one row.

constexpr int most_cols = 256;

__global__ void running_total_kernel(const int* input, int* output, int cols) {
  __shared__ int sums[most_cols];
  __shared__ int closed[most_cols];  // 1 once the sum reaches back to a 0
  const int col = threadIdx.x;
  const int cell = blockIdx.x * cols + col;
  sums[col] = col < cols ? input[cell] : 0;
  closed[col] = sums[col] == 0 ? 1 : 0;
  __syncthreads();  // the first round reads what other threads wrote

  for (int distance = 1; distance < most_cols; distance *= 2) {
    const bool adds = col >= distance && closed[col] == 0;
    const int earlier = adds ? sums[col - distance] : 0;
    const int earlier_closed = adds ? closed[col - distance] : 0;
    __syncthreads();  // all have read, before any writes
    if (adds) {
      sums[col] += earlier;
      closed[col] = earlier_closed;
    }
    __syncthreads();  // all have written, before the next round reads
  }
  if (col < cols) output[cell] = sums[col];
}

void running_total(const int* input, int* output, int rows, int cols) {
  running_total_kernel<<<rows, most_cols>>>(input, output, cols);
}
