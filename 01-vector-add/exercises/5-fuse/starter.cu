// output[i] = (input[i] - offset) * gain, clipped to the range from -100 to 100.

constexpr int per_thread = 8;

__global__ void subtract(const float* input, float* output, int n, float offset) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * per_thread;
  for (int i = first; i < first + per_thread && i < n; ++i) output[i] = input[i] - offset;
}

__global__ void multiply(float* output, int n, float gain) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * per_thread;
  for (int i = first; i < first + per_thread && i < n; ++i) output[i] *= gain;
}

__global__ void clip(float* output, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * per_thread;
  for (int i = first; i < first + per_thread && i < n; ++i) output[i] = fminf(fmaxf(output[i], -100.0F), 100.0F);
}

void fuse(const float* input, float* output, int n, float offset, float gain) {
  const int threads = 256;
  const int per_block = threads * per_thread;
  const int blocks = (n + per_block - 1) / per_block;
  subtract<<<blocks, threads>>>(input, output, n, offset);
  multiply<<<blocks, threads>>>(output, n, gain);
  clip<<<blocks, threads>>>(output, n);
}
