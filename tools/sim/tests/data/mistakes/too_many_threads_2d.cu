// The limit of 1024 threads is on the whole block, not on each side: 64 x 64 is 4096. Nothing checks for the error.
#include <cstdio>

constexpr unsigned side = 64;

__global__ void draw(unsigned* image) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  image[y * side + x] = x ^ y;
}

int main() {
  unsigned result[side][side] = {};
  unsigned* image = nullptr;
  cudaMalloc(&image, sizeof(result));
  cudaMemset(image, 0, sizeof(result));
#ifdef MENDED
  draw<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(image);
  if (cudaGetLastError() != cudaSuccess) return 1;
#else
  draw<<<1, dim3(side, side)>>>(image);  // finding: unchecked-launch
#endif
  cudaMemcpy(result, image, sizeof(result), cudaMemcpyDeviceToHost);
  std::printf("%u %u\n", result[5][9], result[63][20]);
  cudaFree(image);
}
