// Barriers that vote, barriers in loops, functions and uniform branches, and threads that leave before a barrier.
#include <cstdio>

__managed__ int votes[2][5];
__managed__ unsigned rounds;
__managed__ unsigned survivors[2];
__managed__ unsigned branches[2];

__global__ void vote() {
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  const int results[5] = {__syncthreads_count(t % (3 + blockIdx.x) == 0), __syncthreads_and(t < 70) != 0,
                          __syncthreads_and(t != 69) != 0, __syncthreads_or(t == 69 + blockIdx.x) != 0,
                          __syncthreads_count(-5)};
  if (t != 41) return;
  for (int i = 0; i < 5; ++i) votes[blockIdx.x][i] = results[i];
}

__global__ void longest_collatz() {
  unsigned x = threadIdx.x + 1;
  unsigned count = 0;
  while (__syncthreads_or(x != 1)) {
    if (x != 1) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
    ++count;
  }
  if (threadIdx.x == 0) rounds = count;
}

__device__ unsigned from_next(unsigned value, unsigned threads) {
  __shared__ unsigned tile[128];
  tile[threadIdx.x] = value;
  __syncthreads();
  const unsigned next = tile[(threadIdx.x + 1) % threads];
  __syncthreads();
  return next;
}

// A barrier does not wait for threads that have exited.
__global__ void early_return(unsigned threads, int slot) {
  if (threadIdx.x >= threads) return;
  atomicAdd(&survivors[slot], threadIdx.x * from_next(threadIdx.x, threads));
}

__global__ void uniform_branch() {
  unsigned value = threadIdx.x;
  if (blockIdx.x == 0) {
    value = from_next(value, blockDim.x);
  } else {
    for (int i = 0; i < 5; ++i) value = from_next(value + 1, blockDim.x);
  }
  if (threadIdx.x == 10) branches[blockIdx.x] = value;
}

int main() {
  vote<<<2, dim3(10, 7)>>>();
  longest_collatz<<<1, 1024>>>();
  early_return<<<1, 128>>>(64, 0);
  early_return<<<1, 128>>>(45, 1);
  uniform_branch<<<2, 96>>>();
  cudaDeviceSynchronize();
  for (const auto& v : votes) std::printf("count %d, and %d %d, or %d, all %d\n", v[0], v[1], v[2], v[3], v[4]);
  std::printf("rounds %u\n", rounds);
  std::printf("early return %u %u\n", survivors[0], survivors[1]);
  std::printf("uniform branch %u %u\n", branches[0], branches[1]);
}
