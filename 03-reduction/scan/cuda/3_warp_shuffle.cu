// Step 3: the rounds in registers, a warp at a time.
//
// Each warp runs the Kogge-Stone scan on its own 32 values with shuffles, which need no barrier. The warps then swap
// their totals through shared memory, and scan those in the same way to learn where each of them starts.
//
// Still slow because: one block runs on one multiprocessor, and all the others are idle. See step 4.
//
// Parent: 1_kogge_stone.cu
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

}  // namespace

Plan warp_shuffle(const Job& job, Workspace& gpu) {
  const unsigned threads = block_of_whole_warps(gpu, 1024);
  return {[=] { scan_in_one_block<<<1, threads>>>(job.values, job.n, job.exclusive, job.sums); }};
}

}  // namespace scan::cuda
