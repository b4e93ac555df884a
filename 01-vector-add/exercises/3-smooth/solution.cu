// output[i] = (left + 2 * middle + right) / 4. At either end, the missing neighbour counts as the element itself.

__global__ void smooth_kernel(const float* input, float* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float middle = input[i];
  const float left = i > 0 ? input[i - 1] : middle;
  const float right = i + 1 < n ? input[i + 1] : middle;
  output[i] = (left + 2 * middle + right) / 4;
}

void smooth(const float* input, float* output, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  smooth_kernel<<<blocks, threads>>>(input, output, n);
}
