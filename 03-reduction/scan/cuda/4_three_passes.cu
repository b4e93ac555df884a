// Step 4: a block for each tile, in three passes.
//
// A block needs the total of all the tiles before its own, and cannot wait for other blocks. So one launch adds up each
// tile, a second scans those totals as step 3 does, and a third scans each tile from the start that it has been given.
//
// Still slow because: each thread loads one element, and then pays for a whole scan. See step 5.
//
// Parent: 3_warp_shuffle.cu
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

__global__ void add_up_tiles(const unsigned* values, std::size_t n, unsigned* totals) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const Scanned scanned = scan_block(i < n ? values[i] : 0);
  if (threadIdx.x == 0) totals[blockIdx.x] = scanned.total;
}

__global__ void scan_in_one_block(const unsigned* values, std::size_t n, bool exclusive, unsigned* sums) {
  unsigned carry = 0;  // the total of the tiles before this one
  for (std::size_t first = 0; first < n; first += blockDim.x) {
    const std::size_t i = first + threadIdx.x;
    const unsigned value = i < n ? values[i] : 0;
    const Scanned scanned = scan_block(value);
    if (i < n) sums[i] = carry + scanned.before + (exclusive ? 0 : value);
    carry += scanned.total;
  }
}

__global__ void scan_tiles(const unsigned* values, std::size_t n, bool exclusive, const unsigned* starts,
                           unsigned* sums) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const unsigned value = i < n ? values[i] : 0;
  const unsigned start = starts[blockIdx.x] + scan_block(value).before;
  if (i < n) sums[i] = start + (exclusive ? 0 : value);
}

}  // namespace

Plan three_passes(const Job& job, Workspace& gpu) {
  const unsigned threads = block_of_whole_warps(gpu, 512);
  const unsigned tiles = gpu.blocks_for(job.n, threads);
  auto* totals = gpu.scratch<unsigned>(tiles);
  auto* starts = gpu.scratch<unsigned>(tiles);
  return {[=] {
    add_up_tiles<<<tiles, threads>>>(job.values, job.n, totals);
    scan_in_one_block<<<1, threads>>>(totals, tiles, /*exclusive=*/true, starts);
    scan_tiles<<<tiles, threads>>>(job.values, job.n, job.exclusive, starts, job.sums);
  }};
}

}  // namespace scan::cuda
