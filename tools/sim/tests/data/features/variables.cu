// Variables in shared, constant, global and managed memory, and the host's ways to reach them.
#include <cstdio>

struct Line {
  int slope;
  int offset;
};

__constant__ int primes[4] = {2, 3, 5, 7};
__constant__ Line line;
__device__ int counter = 100, zeroed;
static __device__ int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
__device__ __managed__ int seed = 11;
__managed__ int results[6];
__shared__ int file_scope[32];

__device__ int mirrored(unsigned t) { return file_scope[31 - t]; }

__device__ int& block_total() {
  static __shared__ int total;
  return total;
}

__global__ void static_shared() {
  __shared__ int first[32], second[2][16], scalar;
  const int t = static_cast<int>(threadIdx.x);
  first[t] = t;
  second[t / 16][t % 16] = 2 * t;
  file_scope[t] = t * t;
  if (t == 0) {
    scalar = static_cast<int>(blockIdx.x);
    block_total() = 0;
  }
  __syncthreads();
  atomicAdd(&block_total(), first[31 - t] * second[t % 2][t / 2] + mirrored(t) + scalar);
  __syncthreads();
  if (t == 0) atomicAdd(&results[0], block_total());
}

__global__ void dynamic_shared() {
  extern __shared__ int words[];
  extern __shared__ __align__(4) unsigned char bytes[];  // another name for the same memory
  __shared__ int beside;
  words[threadIdx.x] = static_cast<int>(0x0100 * threadIdx.x + 1);
  if (threadIdx.x == 0) beside = 5000;
  __syncthreads();
  if (threadIdx.x == 0) results[1] = bytes[13] + 10 * bytes[4] + beside;
}

template <typename T, int Size>
__global__ void template_shared(int slot) {
  __shared__ T tile[Size];
  tile[threadIdx.x] = static_cast<T>(threadIdx.x) / 2;
  __syncthreads();
  if (threadIdx.x != 0) return;
  T sum = 0;
  for (const T value : tile) sum += value;
  results[slot] = static_cast<int>(sum);
}

__global__ void use_globals(const int* alias) {
  static int calls = 0;
  results[4] = primes[0] * primes[3] * line.slope + line.offset + zeroed + alias[4];
  results[5] = ++calls;
  counter += seed;
  seed *= 2;
}

int main() {
  const Line host_line{3, 4};
  const int prime = 13;
  cudaMemcpyToSymbol(line, &host_line, sizeof(host_line));
  cudaMemcpyToSymbol(primes, &prime, sizeof(prime), 3 * sizeof(int));
  void* address = nullptr;
  size_t size = 0;
  cudaGetSymbolAddress(&address, grid);
  cudaGetSymbolSize(&size, grid);
  cudaMemset(address, 0, sizeof(int));
  seed += 1;

  static_shared<<<3, 32>>>();
  dynamic_shared<<<1, 8, 8 * sizeof(int)>>>();
  template_shared<int, 16><<<1, 16>>>(2);
  template_shared<double, 40><<<1, 40>>>(3);
  for (int i = 0; i < 2; ++i) use_globals<<<1, 1>>>(static_cast<const int*>(address));
  cudaDeviceSynchronize();

  int count = 0;
  int row[3] = {};
  cudaMemcpyFromSymbol(&count, counter, sizeof(count));
  cudaMemcpyFromSymbol(row, grid, sizeof(row));
  for (const int value : results) std::printf("%d ", value);
  std::printf("\ncounter %d, seed %d, grid of %zu bytes starts %d %d %d\n", count, seed, size, row[0], row[1], row[2]);
}
