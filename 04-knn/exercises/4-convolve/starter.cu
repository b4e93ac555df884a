// output[i] is the sum of weights[j] * input[i + j] over the taps. There are n outputs, and n + taps - 1 inputs.

constexpr int taps = 33;
constexpr int threads = 256;

__global__ void convolve_kernel(const float* input, const float* weights, float* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = 0; j < taps; ++j) sum += weights[j] * input[i + j];
  output[i] = sum;
}

void convolve(const float* input, const float* weights, float* output, int n) {
  convolve_kernel<<<(n + threads - 1) / threads, threads>>>(input, weights, output, n);
}
