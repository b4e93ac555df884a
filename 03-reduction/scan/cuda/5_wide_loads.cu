// Step 5: each thread takes four neighbouring elements, in one 16-byte load, and scans them by itself.
//
// Only their total goes into the block's scan. A thread then has four times as many bytes in flight, the scan runs a
// quarter as often, and the second pass has a quarter as many tiles.
//
// What remains: the input is read twice. expert/look_back.cu reads it once.
//
// Parent: 4_three_passes.cu
#include "job.hpp"
#include "warps.hpp"

namespace scan::cuda {
namespace {

// The total of this lane's value and those of the lanes before it. All 32 lanes must call it.
__device__ unsigned scan_warp(unsigned value) {
  const unsigned lane = threadIdx.x % warp_size;
  for (unsigned stride = 1; stride < warp_size; stride *= 2) {
    const unsigned earlier = __shfl_up_sync(all_lanes, value, stride);  // the value of lane - stride
    if (lane >= stride) value += earlier;
  }
  return value;
}

struct Scanned {
  unsigned before;  // the total of the threads before this one
  unsigned total;   // and that of the whole block
};

// All the threads of the block must call it.
__device__ Scanned scan_block(unsigned value) {
  __shared__ unsigned warp_totals[warp_size];  // a block has at most 32 warps
  const unsigned lane = threadIdx.x % warp_size;
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned in_warp = scan_warp(value);
  if (lane == last_lane) warp_totals[warp] = in_warp;
  __syncthreads();  // every warp reads what the others wrote
  const unsigned warp_total = lane < blockDim.x / warp_size ? warp_totals[lane] : 0;
  __syncthreads();  // all must have read, before the next call overwrites

  const unsigned warp_end = scan_warp(warp_total);  // lane w now knows the total up to the end of warp w
  const unsigned warp_start = __shfl_sync(all_lanes, warp_end - warp_total, static_cast<int>(warp));
  return {warp_start + in_warp - value, __shfl_sync(all_lanes, warp_end, last_lane)};
}

// Elements i to i + 3, with 0 for any that are past the end.
__device__ uint4 load_four(const unsigned* values, std::size_t n, std::size_t i) {
  if (i + 4 <= n) return *reinterpret_cast<const uint4*>(values + i);
  return make_uint4(i < n ? values[i] : 0, i + 1 < n ? values[i + 1] : 0, i + 2 < n ? values[i + 2] : 0, 0);
}

__device__ void store_four(unsigned* sums, std::size_t n, std::size_t i, uint4 four) {
  if (i + 4 <= n) {
    *reinterpret_cast<uint4*>(sums + i) = four;
    return;
  }
  if (i < n) sums[i] = four.x;
  if (i + 1 < n) sums[i + 1] = four.y;
  if (i + 2 < n) sums[i + 2] = four.z;
}

__device__ unsigned add_four(uint4 four) { return four.x + four.y + four.z + four.w; }

__device__ uint4 scan_four(unsigned start, uint4 four, bool exclusive) {
  const unsigned x = start + four.x;
  const unsigned y = x + four.y;
  const unsigned z = y + four.z;
  return exclusive ? make_uint4(start, x, y, z) : make_uint4(x, y, z, z + four.w);
}

__global__ void add_up_tiles(const unsigned* values, std::size_t n, unsigned* totals) {
  const std::size_t i = 4 * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  const Scanned scanned = scan_block(add_four(load_four(values, n, i)));
  if (threadIdx.x == 0) totals[blockIdx.x] = scanned.total;
}

__global__ void scan_in_one_block(const unsigned* values, std::size_t n, bool exclusive, unsigned* sums) {
  unsigned carry = 0;  // the total of the tiles before this one
  for (std::size_t first = 0; first < n; first += std::size_t{4} * blockDim.x) {
    const std::size_t i = first + std::size_t{4} * threadIdx.x;
    const uint4 four = load_four(values, n, i);
    const Scanned scanned = scan_block(add_four(four));
    store_four(sums, n, i, scan_four(carry + scanned.before, four, exclusive));
    carry += scanned.total;
  }
}

__global__ void scan_tiles(const unsigned* values, std::size_t n, bool exclusive, const unsigned* starts,
                           unsigned* sums) {
  const std::size_t i = 4 * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  const uint4 four = load_four(values, n, i);
  const unsigned start = starts[blockIdx.x] + scan_block(add_four(four)).before;
  store_four(sums, n, i, scan_four(start, four, exclusive));
}

}  // namespace

Plan wide_loads(const Job& job, Workspace& gpu) {
  const unsigned threads = block_of_whole_warps(gpu, 512);
  const unsigned tiles = gpu.blocks_for(gpulab::divide_up(job.n, 4), threads);
  auto* totals = gpu.scratch<unsigned>(tiles);
  auto* starts = gpu.scratch<unsigned>(tiles);
  return {[=] {
    add_up_tiles<<<tiles, threads>>>(job.values, job.n, totals);
    scan_in_one_block<<<1, threads>>>(totals, tiles, /*exclusive=*/true, starts);
    scan_tiles<<<tiles, threads>>>(job.values, job.n, job.exclusive, starts, job.sums);
  }};
}

}  // namespace scan::cuda
