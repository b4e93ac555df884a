// Kernels in different streams run in any order. The consumer's stream must wait for an event after the producer.
#include <cstdio>

constexpr int n = 64;
__device__ unsigned items[n];
__device__ unsigned total;

__global__ void produce() {
  items[threadIdx.x] = threadIdx.x + 1;  // finding: race
}

__global__ void consume() {
  const unsigned item = items[threadIdx.x];  // finding: race
  atomicAdd(&total, item);
}

int main() {
  cudaStream_t producer = nullptr;
  cudaStream_t consumer = nullptr;
  cudaStreamCreate(&producer);
  cudaStreamCreate(&consumer);
  produce<<<1, n, 0, producer>>>();
#ifdef MENDED
  cudaEvent_t produced = nullptr;
  cudaEventCreate(&produced);
  cudaEventRecord(produced, producer);
  cudaStreamWaitEvent(consumer, produced);
  cudaEventDestroy(produced);
#endif
  consume<<<1, n, 0, consumer>>>();
  cudaDeviceSynchronize();
  unsigned result = 0;
  cudaMemcpyFromSymbol(&result, total, sizeof(result));
  std::printf("%u\n", result);
  cudaStreamDestroy(producer);
  cudaStreamDestroy(consumer);
}
