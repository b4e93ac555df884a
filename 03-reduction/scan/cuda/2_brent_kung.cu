// Step 2: the Brent-Kung scan. Go up the tree of a reduction, and then come down it to complete the other sums.
//
// That takes fewer than two additions for each element. No element is read and written by different threads in the same
// round, so a round needs only one barrier.
//
// Still slow because: there are twice as many rounds, and each goes through shared memory and a barrier. See step 3.
//
// Parent: 1_kogge_stone.cu
#include "job.hpp"

namespace scan::cuda {
namespace {

__global__ void scan_in_one_block(const unsigned* values, std::size_t n, bool exclusive, unsigned* sums) {
  extern __shared__ unsigned tile[];  // the launch gives its size
  const unsigned t = threadIdx.x;
  unsigned carry = 0;  // the total of the tiles before this one

  for (std::size_t first = 0; first < n; first += blockDim.x) {
    const std::size_t i = first + t;
    const unsigned value = i < n ? values[i] : 0;
    tile[t] = value;

    unsigned stride = 1;
    for (; 2 * stride <= blockDim.x; stride *= 2) {  // up
      __syncthreads();                               // this round reads what other threads wrote in the round before
      const unsigned right = 2 * stride * (t + 1) - 1;
      if (right < blockDim.x) tile[right] += tile[right - stride];
    }
    for (stride /= 2; stride > 0; stride /= 2) {  // down
      __syncthreads();                            // and so does this one
      const unsigned complete = 2 * stride * (t + 1) - 1;
      if (complete + stride < blockDim.x) tile[complete + stride] += tile[complete];
    }
    __syncthreads();  // every thread reads its own sum and the tile's total, which others wrote

    if (i < n) sums[i] = carry + tile[t] - (exclusive ? value : 0);
    carry += tile[blockDim.x - 1];
    __syncthreads();  // all must have read, before the next tile overwrites them
  }
}

}  // namespace

Plan brent_kung(const Job& job, Workspace& gpu) {
  const unsigned threads = gpu.block_size(1024);
  return {[=] {
    scan_in_one_block<<<1, threads, threads * sizeof(unsigned)>>>(job.values, job.n, job.exclusive, job.sums);
  }};
}

}  // namespace scan::cuda
