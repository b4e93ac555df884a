// Shuffles, votes, matches and reductions, over whole warps and parts of them. Each row shows all 32 lanes.
#include <cstdio>

constexpr unsigned full = 0xffffffff;
constexpr int row_count = 12;
__managed__ long long rows[row_count][32];
__managed__ unsigned words[18];

__global__ void shuffles() {
  const int lane = static_cast<int>(threadIdx.x);
  rows[0][lane] = __shfl_sync(full, lane, 35);
  rows[1][lane] = __shfl_sync(full, lane, lane + 3, 8);
  rows[2][lane] = __shfl_up_sync(full, lane, 3);
  rows[3][lane] = __shfl_up_sync(full, threadIdx.x, 1, 4);
  rows[4][lane] = static_cast<long long>(2 * __shfl_down_sync(full, 0.5f * static_cast<float>(lane), 5));
  rows[5][lane] = static_cast<long long>(4 * __shfl_down_sync(full, 0.25 * lane, 6, 16));
  rows[6][lane] = __shfl_xor_sync(full, static_cast<long long>(lane) << 40, 5) >> 40;
  rows[7][lane] = __shfl_xor_sync(full, lane, 8, 8);  // a lane may read an earlier group, but not a later one
}

__global__ void partial_masks() {
  const int lane = static_cast<int>(threadIdx.x);
  if (lane % 2 == 0) {
    rows[8][lane] = __shfl_xor_sync(0x55555555, lane, 2);
  } else {
    rows[8][lane] = __shfl_sync(0xaaaaaaaa, -lane, 31);
  }
  rows[9][lane] = __reduce_add_sync(0xffU << (lane / 8 * 8), lane);
  const unsigned peers = __match_any_sync(full, lane % 5);
  rows[10][lane] = __popc(peers);
  rows[11][lane] = __reduce_max_sync(peers, lane);
}

__global__ void votes() {
  const unsigned lane = threadIdx.x;
  const int centred = static_cast<int>(lane) - 10;
  int same = 0;
  int different = 0;
  const unsigned found[] = {
      __ballot_sync(full, lane % 3 == 0),
      __any_sync(full, lane == 31) != 0,
      __any_sync(full, lane == 32) != 0,
      __all_sync(full, lane < 32) != 0,
      __all_sync(full, lane < 31) != 0,
      __match_any_sync(full, static_cast<unsigned long long>(lane % 4) << 35),
      __match_all_sync(full, 1.5f, &same),
      __match_all_sync(full, lane / 31, &different),
      static_cast<unsigned>(__reduce_min_sync(full, centred)),
      __reduce_min_sync(full, static_cast<unsigned>(centred)),
      __reduce_max_sync(full, static_cast<unsigned>(centred)),
      __reduce_and_sync(full, lane | 0x41),
      __reduce_or_sync(full, lane << 4),
      __reduce_xor_sync(full, lane * lane * lane),
  };
  if (lane != 1) return;
  int count = 0;
  for (const unsigned word : found) words[count++] = word;
  words[14] = same != 0;
  words[15] = different != 0;
}

// 40 threads in rows of 5: warps follow the linear index, and the second has only 8 lanes.
__global__ void short_warp() {
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  const unsigned ballot = __ballot_sync(t < 32 ? full : 0xff, threadIdx.x == 0);
  if (t % warpSize == 0) words[16 + t / warpSize] = ballot;
}

int main() {
  shuffles<<<1, 32>>>();
  partial_masks<<<1, 32>>>();
  votes<<<1, 32>>>();
  short_warp<<<1, dim3(5, 8)>>>();
  cudaDeviceSynchronize();
  for (int row = 0; row < row_count; ++row) {
    std::printf("%2d:", row);
    for (const long long value : rows[row]) std::printf(" %lld", value);
    std::printf("\n");
  }
  for (const unsigned word : words) std::printf("%x ", word);
  std::printf("\n");
}
