// Works out the running totals of a vector on the GPU. Each block scans its own tile, the tiles' totals are scanned in
// the same way, and then each tile adds the total of those before it.
//
//   nvcc -std=c++20 -O2 cuda.cu -o cuda && ./cuda
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

// Every CUDA call returns an error code, and an error that is ignored shows up later as a wrong answer.
#define CHECK(call)                                                    \
  if (const cudaError_t error = (call); error != cudaSuccess) {        \
    std::printf("line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
    std::exit(1);                                                      \
  }

constexpr unsigned threads = 512;

// Scans each tile of `numbers` where it lies. Unless `totals` is null, it gets the total of each tile.
__global__ void scan_tiles(int* numbers, unsigned n, int* totals) {
  __shared__ int tile[threads];  // one for each block, which all its threads can see
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * threads + t;
  tile[t] = i < n ? numbers[i] : 0;  // a spare thread may not return: it is needed at the barriers

  for (unsigned stride = 1; stride < threads; stride *= 2) {
    __syncthreads();  // this round reads what other threads wrote in the round before
    const int earlier = t >= stride ? tile[t - stride] : 0;
    __syncthreads();  // all must have read, before any overwrites
    tile[t] += earlier;
  }
  if (i < n) numbers[i] = tile[t];
  if (totals != nullptr && t == threads - 1) totals[blockIdx.x] = tile[t];
}

__global__ void add_earlier_tiles(int* numbers, unsigned n, const int* scanned_totals) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (blockIdx.x > 0 && i < n) numbers[i] += scanned_totals[blockIdx.x - 1];
}

int main() {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("No CUDA device");
    return 1;
  }
  constexpr unsigned n = 250'007;
  constexpr unsigned blocks = (n + threads - 1) / threads;
  static_assert(blocks <= threads, "one block must be able to scan all the totals");
  std::vector<int> values(n);
  for (int& value : values) value = 1 + std::rand() % 9;

  int* numbers = nullptr;
  int* totals = nullptr;
  CHECK(cudaMalloc(&numbers, n * sizeof(int)));
  CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  for (int run = 0; run < 2; ++run) {  // the first run also loads the kernels, so the second is the one to time
    CHECK(cudaMemcpy(numbers, values.data(), n * sizeof(int), cudaMemcpyHostToDevice));
    CHECK(cudaEventRecord(start));
    scan_tiles<<<blocks, threads>>>(numbers, n, totals);
    scan_tiles<<<1, threads>>>(totals, blocks, nullptr);
    add_earlier_tiles<<<blocks, threads>>>(numbers, n, totals);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
  }

  std::vector<int> sums(n);
  CHECK(cudaMemcpy(sums.data(), numbers, n * sizeof(int), cudaMemcpyDeviceToHost));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  CHECK(cudaFree(numbers));
  CHECK(cudaFree(totals));

  std::vector<int> expected(n);
  std::partial_sum(values.begin(), values.end(), expected.begin());
  const bool is_right = sums == expected;
  std::printf("%s: the last total is %d; the kernels took %.3f ms\n", is_right ? "right" : "wrong", sums.back(),
              milliseconds);
  return is_right ? 0 : 1;
}
