// best[row] is the column of that row's highest score. Of equal scores, the first counts.

__global__ void argmax_kernel(const float* scores, int* best, int rows, int cols) {
  // Your kernel goes here.
}

void argmax(const float* scores, int* best, int rows, int cols) {
  // Launch it here.
}
