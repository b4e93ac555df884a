// Step 1: the Kogge-Stone scan. Each element adds the one that is 1 place before it, then 2 places, then 4, and so on.
//
// Every round doubles the number of elements that a sum covers. One block walks through the array a tile at a time, and
// carries the total so far from each tile to the next.
//
// Still slow because: nearly every thread adds in every round, which is nine times the additions of a plain loop. See
// step 2.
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

    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
      __syncthreads();  // this round reads what other threads wrote in the round before
      const unsigned earlier = t >= stride ? tile[t - stride] : 0;
      __syncthreads();  // all must have read, before any overwrites
      if (t >= stride) tile[t] += earlier;
    }
    __syncthreads();  // every thread reads the last element, which is the tile's total

    if (i < n) sums[i] = carry + tile[t] - (exclusive ? value : 0);
    carry += tile[blockDim.x - 1];
    __syncthreads();  // all must have read it, before the next tile overwrites it
  }
}

}  // namespace

Plan kogge_stone(const Job& job, Workspace& gpu) {
  const unsigned threads = gpu.block_size(1024);
  return {[=] {
    scan_in_one_block<<<1, threads, threads * sizeof(unsigned)>>>(job.values, job.n, job.exclusive, job.sums);
  }};
}

}  // namespace scan::cuda
