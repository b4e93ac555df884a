// Calls that fail, in a program that checks each one and carries on. None of these errors harms the context.
#include <cstdio>

__device__ int launches;

__global__ void count_launch() {
  if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y == 0) ++launches;
}

void show(const char* what, cudaError_t status) { std::printf("%s: %s\n", what, cudaGetErrorName(status)); }

void try_launch(const char* what, dim3 grid, dim3 block, size_t shared_bytes = 0) {
  count_launch<<<grid, block, shared_bytes>>>();
  show(what, cudaGetLastError());
}

void try_call(const char* what, cudaError_t status) {
  std::printf("%s: %s, last %s\n", what, cudaGetErrorName(status), cudaGetErrorName(cudaGetLastError()));
}

int main() {
  try_launch("1024 threads", 1, 1024);
  try_launch("1025 threads", 1, 1025);
  try_launch("33 x 32 threads", 1, dim3(33, 32));
  try_launch("65 threads deep", 1, dim3(1, 1, 65));
  try_launch("no threads", 1, 0);
  try_launch("no blocks", 0, 32);
  try_launch("65536 blocks high", dim3(1, 65536), 1);
  constexpr size_t kib = 1024;
  try_launch("48 KiB shared", 1, 32, 48 * kib);
  try_launch("49 KiB shared", 1, 32, 49 * kib);
  try_call("opt in to 64 KiB", cudaFuncSetAttribute(count_launch, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  try_launch("64 KiB shared", 1, 32, 64 * kib);
  try_launch("1 MiB shared", 1, 32, kib * kib);

  void* memory = nullptr;
  try_call("a pebibyte", cudaMalloc(&memory, size_t{1} << 50));
  try_call("free of null", cudaFree(nullptr));
  try_call("device 99", cudaSetDevice(99));
  try_call("device 0", cudaSetDevice(0));

  count_launch<<<1, 2048>>>();
  show("peek", cudaPeekAtLastError());
  show("synchronize", cudaDeviceSynchronize());
  count_launch<<<1, 1>>>();
  show("peek after a good launch", cudaPeekAtLastError());
  show("get", cudaGetLastError());
  show("get again", cudaGetLastError());

  int count = 0;
  cudaMemcpyFromSymbol(&count, launches, sizeof(count));
  std::printf("%d launches ran\n", count);
  std::printf("%s; %s\n", cudaGetErrorString(cudaSuccess), cudaGetErrorString(cudaErrorMemoryAllocation));
}
