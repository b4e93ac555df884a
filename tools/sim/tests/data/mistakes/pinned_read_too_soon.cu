// cudaMemcpyAsync only queues the copy. The host reads the pinned buffer before the stream has filled it.
#include <cstdio>

__global__ void odd_numbers(unsigned* out) { out[threadIdx.x] = 2 * threadIdx.x + 1; }

int main() {
  constexpr int n = 128;
  unsigned* pinned = nullptr;
  unsigned* out = nullptr;
  cudaMallocHost(&pinned, n * sizeof(unsigned));
  cudaMalloc(&out, n * sizeof(unsigned));
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  odd_numbers<<<1, n, 0, stream>>>(out);
  cudaMemcpyAsync(pinned, out, n * sizeof(unsigned), cudaMemcpyDeviceToHost, stream);
#ifdef MENDED
  cudaStreamSynchronize(stream);
#endif
  const unsigned last = pinned[n - 1];  // finding: not-waited-for
  std::printf("%u\n", last);
  cudaStreamDestroy(stream);
  cudaFree(out);
  cudaFreeHost(pinned);
}
