// Flips the image from left to right, in place. It is stored row by row.

__global__ void mirror_kernel(float* image, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  // Only the threads of the left half swap, so each pair of cells belongs to one thread.
  if (row >= rows || col >= cols / 2) return;

  const int here = row * cols + col;
  const int opposite = row * cols + (cols - 1 - col);
  const float kept = image[here];
  image[here] = image[opposite];
  image[opposite] = kept;
}

void mirror(float* image, int rows, int cols) {
  const dim3 threads(32, 8);
  const dim3 blocks((cols + threads.x - 1) / threads.x, (rows + threads.y - 1) / threads.y);
  mirror_kernel<<<blocks, threads>>>(image, rows, cols);
}
