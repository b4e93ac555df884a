// Cooperative groups: a block, its tiles, the threads of a branch, and a whole grid.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>

namespace cg = cooperative_groups;

constexpr unsigned threads = 64;
constexpr unsigned blocks = 4;
constexpr unsigned grid_size = blocks * threads;
__managed__ unsigned rows[12][threads];
__managed__ unsigned tickets, ticket_sum;
__managed__ unsigned ring[grid_size];

__device__ unsigned group_sum(const cg::thread_group& group, unsigned* scratch, unsigned value) {
  scratch[group.thread_rank()] = value;
  group.sync();
  unsigned sum = 0;
  for (unsigned i = 0; i < group.size(); ++i) sum += scratch[i];
  group.sync();
  return sum;
}

__global__ void tiles() {
  __shared__ unsigned scratch[threads];
  const cg::thread_block block = cg::this_thread_block();
  const unsigned t = block.thread_rank();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto eight = cg::tiled_partition<8>(warp);
  rows[0][t] = 100 * block.thread_index().y + block.group_dim().x + block.group_index().x;
  rows[1][t] = group_sum(block, scratch, t);
  rows[2][t] = group_sum(cg::tiled_partition(block, 4), &scratch[t - t % 4], t);
  rows[3][t] = 100 * eight.meta_group_size() + 10 * eight.meta_group_rank() + eight.thread_rank();
  rows[4][t] = eight.shfl(t, 2) + eight.shfl_xor(t, 1) + warp.shfl_down(t, 3) + warp.shfl_up(t, 2);
  rows[5][t] = eight.ballot(t % 3 == 0) + 1000 * (eight.any(t == 9) != 0) + 2000 * (eight.all(t > 20) != 0);
  rows[6][t] = cg::reduce(warp, t, cg::plus<unsigned>());
  rows[7][t] = cg::reduce(eight, t * 5 % 11, cg::greater<unsigned>()) + cg::reduce(eight, t, cg::less<unsigned>());
  rows[8][t] = cg::inclusive_scan(warp, t);
  rows[9][t] = cg::exclusive_scan(eight, t, cg::plus<unsigned>());
  cg::sync(block);
  rows[10][t] = rows[9][threads - 1 - t];
  rows[11][t] = cg::binary_partition(warp, t % 3 == 0).thread_rank();
}

// One atomic for each group of threads that arrive together. The tickets are the same however they are grouped.
__global__ void take_tickets() {
  if (threadIdx.x % 3 != 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  unsigned first = 0;
  if (active.thread_rank() == 0) first = atomicAdd(&tickets, active.size());
  const unsigned ticket = active.shfl(first, 0) + active.thread_rank();
  atomicAdd(&ticket_sum, ticket * ticket);
}

__global__ void rotate_ring(int rounds) {
  const cg::grid_group grid = cg::this_grid();
  const auto i = static_cast<unsigned>(grid.thread_rank());
  unsigned value = i;
  for (int round = 0; round < rounds; ++round) {
    ring[i] = value;
    grid.sync();
    value = 2 * value + ring[(i + 100) % grid.size()];
    grid.sync();
  }
  ring[i] = value;
}

int main() {
  tiles<<<1, dim3(16, 4)>>>();
  take_tickets<<<2, threads>>>();
  int rounds = 3;
  void* arguments[] = {&rounds};
  const cudaError_t status =
      cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(rotate_ring), blocks, threads, arguments, 0, nullptr);
  cudaDeviceSynchronize();
  for (const auto& row : rows) {
    unsigned checksum = 0;
    for (const unsigned value : row) checksum = 31 * checksum + value;
    std::printf("%u %u %u, checksum %08x\n", row[0], row[13], row[threads - 1], checksum);
  }
  std::printf("tickets %u %u\n", tickets, ticket_sum);
  std::printf("grid %s %u %u %u\n", cudaGetErrorName(status), ring[0], ring[100], ring[grid_size - 1]);
}
