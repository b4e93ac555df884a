// Blocks that hand data to each other within one launch, correctly: with fences, or with acquire and release.
#include <cstdio>
#include <cuda/atomic>

constexpr unsigned blocks = 8;
constexpr unsigned threads = 64;

__device__ unsigned partials[blocks], finished;
__device__ unsigned lock;
__device__ unsigned message[threads];
__device__ volatile unsigned posted;
__device__ unsigned next_ticket, prefixes[blocks], ready[blocks];
__device__ unsigned turn;
__managed__ unsigned last_block_sum, locked_sum, received, scan_checksum, relayed;

__global__ void last_block() {
  __shared__ bool is_last;
  const unsigned count = __syncthreads_count(threadIdx.x % (blockIdx.x + 1) == 0);
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = count;
    __threadfence();
    is_last = atomicInc(&finished, blocks - 1) == blocks - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last && threadIdx.x < blocks) atomicAdd(&last_block_sum, partials[threadIdx.x]);
}

// Several lanes of one warp compete too, which needs the independent scheduling of Volta and later.
__global__ void spin_lock() {
  if (threadIdx.x % 16 != 0) return;
  while (atomicCAS(&lock, 0, 1) != 0) __nanosleep(20);
  __threadfence();
  locked_sum += blockIdx.x * threads + threadIdx.x;
  __threadfence();
  atomicExch(&lock, 0);
}

// Block 0 waits for block 1, so both must be running: the launch is cooperative.
__global__ void volatile_flag() {
  if (blockIdx.x == 1) {
    message[threadIdx.x] = threadIdx.x * threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      posted = 1;
    }
    return;
  }
  if (threadIdx.x == 0) {
    while (posted == 0) {
    }
    __threadfence();
  }
  __syncthreads();
  atomicAdd(&received, message[threads - 1 - threadIdx.x]);
}

// A block's place in the chain is its ticket, so it only ever waits for a block that has already started.
__global__ void chained_scan() {
  __shared__ unsigned ticket, before;
  if (threadIdx.x == 0) ticket = atomicAdd(&next_ticket, 1);
  __syncthreads();
  const unsigned count = __syncthreads_count((ticket * threads + threadIdx.x) % 7 == 0);
  if (threadIdx.x == 0) {
    before = 0;
    if (ticket > 0) {
      while (atomicAdd(&ready[ticket - 1], 0) == 0) {
      }
      __threadfence();
      before = prefixes[ticket - 1];
    }
    prefixes[ticket] = before + count;
    __threadfence();
    atomicExch(&ready[ticket], 1);
  }
  __syncthreads();
  atomicAdd(&scan_checksum, before * (ticket + threadIdx.x));
}

__global__ void relay(unsigned first_ticket) {
  using Atomic = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
  const unsigned mine = Atomic(next_ticket).fetch_add(1, cuda::memory_order_relaxed) - first_ticket;
  const Atomic current(turn);
  while (current.load(cuda::memory_order_acquire) != mine) {
  }
  relayed = 3 * relayed + mine;
  current.store(mine + 1, cuda::memory_order_release);
}

int main() {
  for (int i = 0; i < 2; ++i) last_block<<<blocks, threads>>>();  // atomicInc wraps the counter for the next launch
  spin_lock<<<blocks, threads>>>();
  cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(volatile_flag), 2, threads, nullptr, 0, nullptr);
  chained_scan<<<blocks, threads>>>();
  relay<<<blocks, 1>>>(blocks);
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  std::printf("last block %u\nspin lock %u\nvolatile flag %u\n", last_block_sum, locked_sum, received);
  std::printf("chained scan %u\nacquire and release %u\n", scan_checksum, relayed);
}
