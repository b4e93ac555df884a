// output[i] = (input[i] - offset) * gain, clipped to the range from -100 to 100.

__global__ void all_steps(const float* input, float* output, int n, float offset, float gain) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float scaled = (input[i] - offset) * gain;
  output[i] = fminf(fmaxf(scaled, -100.0F), 100.0F);
}

void fuse(const float* input, float* output, int n, float offset, float gain) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  all_steps<<<blocks, threads>>>(input, output, n, offset, gain);
}
