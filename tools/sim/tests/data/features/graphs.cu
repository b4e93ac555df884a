// A graph captured from two streams that fork and join. Capturing runs nothing; each launch runs all of it again.
#include <cstdio>
#include <numeric>

constexpr int n = 32;
constexpr size_t bytes = n * sizeof(int);

__device__ int input[n], left[n], right[n], totals[n];

__global__ void load(const int* from) { input[threadIdx.x] = from[threadIdx.x]; }
__global__ void scale(int factor) { left[threadIdx.x] = factor * input[threadIdx.x]; }
__global__ void mirror() { right[threadIdx.x] = input[n - 1 - threadIdx.x]; }

__global__ void combine(int* out) {
  totals[threadIdx.x] += left[threadIdx.x] + right[threadIdx.x];
  out[threadIdx.x] += totals[threadIdx.x];
}

void CUDART_CB count_run(void* runs) { ++*static_cast<int*>(runs); }

int capture_status(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(stream, &status);
  return static_cast<int>(status);
}

int main() {
  int* host = nullptr;
  int* buffer = nullptr;
  cudaMallocHost(&host, bytes);
  cudaMalloc(&buffer, bytes);
  std::iota(host, host + n, 0);
  cudaStream_t origin = nullptr;
  cudaStream_t side = nullptr;
  cudaEvent_t forked = nullptr;
  cudaEvent_t joined = nullptr;
  cudaStreamCreate(&origin);
  cudaStreamCreate(&side);
  cudaEventCreate(&forked);
  cudaEventCreate(&joined);

  int factor = 2;
  int runs = 0;
  cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(buffer, host, bytes, cudaMemcpyHostToDevice, origin);
  load<<<1, n, 0, origin>>>(buffer);
  cudaEventRecord(forked, origin);
  cudaStreamWaitEvent(side, forked);
  scale<<<1, n, 0, origin>>>(factor++);  // the graph keeps the value that the argument had here
  mirror<<<1, n, 0, side>>>();
  cudaMemsetAsync(buffer, 0, bytes, side);
  std::printf("capturing %d %d\n", capture_status(origin), capture_status(side));
  cudaEventRecord(joined, side);
  cudaStreamWaitEvent(origin, joined);
  combine<<<1, n, 0, origin>>>(buffer);
  cudaMemcpyAsync(host, buffer, bytes, cudaMemcpyDeviceToHost, origin);
  cudaLaunchHostFunc(origin, count_run, &runs);
  cudaGraph_t graph = nullptr;
  std::printf("end %s\n", cudaGetErrorName(cudaStreamEndCapture(origin, &graph)));

  size_t nodes = 0;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphDestroy(graph);
  cudaDeviceSynchronize();
  std::printf("%zu nodes, capturing %d, factor %d, runs %d, %d\n", nodes, capture_status(side), factor, runs, host[1]);
  for (cudaStream_t stream : {origin, origin, side}) {
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    std::printf("run %d: %d %d\n", runs, host[0], host[n - 1]);
    host[0] += 100;
  }

  cudaGraphExecDestroy(executable);
  cudaEventDestroy(forked);
  cudaEventDestroy(joined);
  cudaStreamDestroy(origin);
  cudaStreamDestroy(side);
  cudaFreeHost(host);
  cudaFree(buffer);
}
