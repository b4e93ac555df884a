// Work in several streams, put in order by events, by host functions and by the default stream.
#include <cstdio>
#include <numeric>

constexpr int n = 64;
constexpr size_t bytes = n * sizeof(int);

struct Note {
  int* values;
  int sum;
};

__global__ void affine(int* data, int factor, int offset) { data[threadIdx.x] = factor * data[threadIdx.x] + offset; }
__global__ void add_to(int* data, const int* other) { data[threadIdx.x] += other[threadIdx.x]; }

void CUDART_CB sum_and_refill(void* pointer) {
  auto* note = static_cast<Note*>(pointer);
  note->sum = std::accumulate(note->values, note->values + n, 0);
  std::iota(note->values, note->values + n, 1000);
}

int main() {
  int* host = nullptr;
  int* a = nullptr;
  int* b = nullptr;
  cudaMallocHost(&host, bytes);
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  std::iota(host, host + n, 0);
  cudaStream_t blocking = nullptr;
  cudaStream_t independent = nullptr;
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEvent_t ready = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);

  cudaEventRecord(start, blocking);
  cudaMemcpyAsync(a, host, bytes, cudaMemcpyHostToDevice, blocking);
  affine<<<1, n, 0, blocking>>>(a, 2, 1);
  cudaMemsetAsync(b, 0, bytes, independent);
  affine<<<1, n, 0, independent>>>(b, 1, 7);
  cudaEventRecord(ready, independent);
  cudaStreamWaitEvent(blocking, ready);
  add_to<<<1, n, 0, blocking>>>(a, b);
  cudaMemcpyAsync(host, a, bytes, cudaMemcpyDeviceToHost, blocking);
  cudaEventRecord(stop, blocking);
  cudaEventSynchronize(stop);
  float elapsed = -1;
  const cudaError_t timed = cudaEventElapsedTime(&elapsed, start, stop);
  std::printf("joined %d %d\n", host[0], host[n - 1]);
  std::printf("timed %s %d, query %s\n", cudaGetErrorName(timed), elapsed >= 0,
              cudaGetErrorName(cudaEventQuery(ready)));

  Note note{host, 0};
  cudaLaunchHostFunc(independent, sum_and_refill, &note);
  cudaMemcpyAsync(a, host, bytes, cudaMemcpyHostToDevice, independent);
  cudaEventRecord(ready, independent);  // recording again replaces the earlier record
  cudaStreamWaitEvent(blocking, ready);

  // The default stream waits for blocking streams, and they wait for it.
  affine<<<1, n, 0, blocking>>>(a, 1, 1);
  affine<<<1, n>>>(a, 3, 0);
  cudaMemcpyAsync(host, a, bytes, cudaMemcpyDeviceToHost, blocking);
  while (cudaStreamQuery(blocking) == cudaErrorNotReady) {
  }
  std::printf("host function saw %d, then %d %d\n", note.sum, host[0], host[n - 1]);

  for (cudaEvent_t event : {start, stop, ready}) cudaEventDestroy(event);
  cudaStreamDestroy(blocking);
  cudaStreamDestroy(independent);
  cudaFreeHost(host);
  cudaFree(a);
  cudaFree(b);
}
