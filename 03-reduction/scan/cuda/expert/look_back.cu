// One pass, with decoupled look-back: a block keeps its tile in registers while it learns its start from the others.
//
// Each block posts the total of its own tile as soon as it has it. It then adds up the notices of the tiles before,
// back to the first one that covers all so far, and posts such a notice itself. So no block waits for the look-back of
// another, but only for its loads. The method is that of Merrill and Garland, NVIDIA report NVR-2016-002.
//
// What remains: the memory bus. Every element is read once and written once, as in a copy.
#include "cuda/job.hpp"
#include "notices.cuh"

namespace scan::cuda {
namespace {

// A block that is looking back loads nothing, so a multiprocessor needs several, and as much of its registers as
// possible must hold data. A row is one 16-byte load by each lane of a warp, and each warp takes neighbouring rows.
constexpr unsigned warps = 4;
constexpr unsigned threads = warps * warp_size;
constexpr unsigned blocks_per_multiprocessor = 5;
constexpr unsigned rows = 16;
constexpr std::size_t row_size = std::size_t{4} * warp_size;
constexpr std::size_t tile_size = row_size * rows * warps;

// The GPU may start blocks in any order. If tiles went by blockIdx, the running blocks could all be waiting for one
// that has no room to start. A ticket makes sure that every earlier tile belongs to a block that is running or has
// ended.
__device__ unsigned take_ticket(unsigned* tickets) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();  // the other threads read it
  return ticket;
}

// The total of all that comes before this warp's rows. All the threads of the block must call it.
__device__ unsigned find_warp_start(unsigned warp_total, unsigned tile, Notice* notices) {
  __shared__ unsigned warp_totals[warps];
  __shared__ unsigned warp_starts[warps];
  const unsigned warp = threadIdx.x / warp_size;
  if (lane() == 0) warp_totals[warp] = warp_total;
  __syncthreads();  // the first warp reads what the others wrote

  if (warp == 0) {
    const unsigned total = lane() < warps ? warp_totals[lane()] : 0;
    const unsigned in_tile = scan_warp(total);
    if (lane() == last_lane) post(notices[tile], {Covers::own_tile, in_tile});
    const unsigned start = look_back_from(tile, notices);
    if (lane() == last_lane) post(notices[tile], {Covers::all_so_far, start + in_tile});
    if (lane() < warps) warp_starts[lane()] = start + in_tile - total;
  }
  __syncthreads();  // the others read what the first warp found
  return warp_starts[warp];
}

// Only the last tile can have fewer than tile_size elements. Every other is spared the tests, so that nothing stands
// between its loads, and all are in flight together.
template <bool is_whole>
__device__ uint4 load_four(const unsigned* values, std::size_t n, std::size_t i) {
  if constexpr (is_whole) return *reinterpret_cast<const uint4*>(values + i);
  const auto at = [&](unsigned k) { return i + k < n ? values[i + k] : 0; };
  return make_uint4(at(0), at(1), at(2), at(3));
}

template <bool is_whole>
__device__ void store_four(unsigned* sums, std::size_t n, std::size_t i, uint4 four) {
  if constexpr (is_whole) {
    *reinterpret_cast<uint4*>(sums + i) = four;
  } else {
    if (i < n) sums[i] = four.x;
    if (i + 1 < n) sums[i + 1] = four.y;
    if (i + 2 < n) sums[i + 2] = four.z;
    if (i + 3 < n) sums[i + 3] = four.w;
  }
}

template <bool is_whole>
__device__ void scan_tile(const unsigned* values, std::size_t n, bool exclusive, unsigned tile, Notice* notices,
                          unsigned* sums) {
  const std::size_t first = tile * tile_size + threadIdx.x / warp_size * (rows * row_size) + std::size_t{4} * lane();
  uint4 fours[rows];
#pragma unroll
  for (unsigned row = 0; row < rows; ++row) fours[row] = load_four<is_whole>(values, n, first + row * row_size);

  // Other blocks are waiting for the total, so the scans across lanes are left until it has been posted.
  unsigned total = 0;
#pragma unroll
  for (uint4& four : fours) {
    four.y += four.x;
    four.z += four.y;
    four.w += four.z;
    total += four.w;
  }
  unsigned carry = find_warp_start(add_up_warp(total), tile, notices);

#pragma unroll
  for (unsigned row = 0; row < rows; ++row) {
    const uint4 four = fours[row];
    const unsigned end = carry + scan_warp(four.w);
    const unsigned start = end - four.w;
    store_four<is_whole>(sums, n, first + row * row_size,
                         exclusive ? make_uint4(start, start + four.x, start + four.y, start + four.z)
                                   : make_uint4(start + four.x, start + four.y, start + four.z, end));
    carry = from_last_lane(end);
  }
}

__global__ void __launch_bounds__(threads, blocks_per_multiprocessor)
    scan_in_one_pass(const unsigned* values, std::size_t n, bool exclusive, unsigned* tickets, Notice* notices,
                     unsigned* sums) {
  const unsigned tile = take_ticket(tickets);
  if ((tile + 1) * tile_size <= n) {
    scan_tile<true>(values, n, exclusive, tile, notices, sums);
  } else {
    scan_tile<false>(values, n, exclusive, tile, notices, sums);
  }
}

}  // namespace

Plan look_back(const Job& job, Workspace& gpu) {
  const unsigned tiles = gpu.checked_grid(gpulab::divide_up(job.n, tile_size));
  // The counter of tickets takes the place of one more notice, so that one call resets both.
  auto* notices = gpu.scratch<Notice>(tiles + 1);
  auto* tickets = reinterpret_cast<unsigned*>(notices + tiles);
  return {[=] {
    CUDA_CHECK(cudaMemsetAsync(notices, 0, (tiles + 1) * sizeof(Notice)));
    scan_in_one_pass<<<tiles, threads>>>(job.values, job.n, job.exclusive, tickets, notices, job.sums);
  }};
}

}  // namespace scan::cuda
