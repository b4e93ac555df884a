// The tensor cores, through wmma: the 32 lanes of a warp together multiply two tiles of 16 by 16 halves in one call.
//
// The plan is that of step 5, with a warp where that has a thread, and a fragment where that has a number. A fragment
// is a tile of 16 by 16 that is spread over the registers of a warp, in a way that CUDA does not tell.
//
// Still slow because: the tensor cores are idle while the block fetches its next tiles. See tensor_pipeline.cu.
#include <mma.h>

#include "cuda/tensor_cores.cuh"
#include "padding.cuh"

namespace matmul::cuda {
namespace {

constexpr unsigned tile = 128;
constexpr unsigned depth = 32;
constexpr unsigned block_size = 256;

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
namespace wmma = nvcuda::wmma;

constexpr unsigned side = 16;  // of a fragment
constexpr unsigned down = 4;   // a warp's fragments of c
constexpr unsigned across = 2;
constexpr unsigned spare = 8;  // halves at the end of a row, which move the next row to other banks

using Sums = wmma::fragment<wmma::accumulator, side, side, side, float>;

__device__ void copy_eight(__half* to, const __half* from) {
  *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
}

// wmma stores only whole fragments, so one goes through shared memory, from where the lanes take the cells that exist.
__device__ void store(const Sums& sums, float (&staged)[side][side], const Operands<__half>& in, unsigned top,
                      unsigned left) {
  wmma::store_matrix_sync(&staged[0][0], sums, side, wmma::mem_row_major);
  __syncwarp();  // a lane reads what other lanes wrote
  for (unsigned i = threadIdx.x % 32; i < side * side; i += 32) {
    const unsigned row = top + i / side;
    const unsigned col = left + i % side;
    if (row < in.rows && col < in.cols) in.c[std::size_t{row} * in.cols + col] = staged[i / side][i % side];
  }
  __syncwarp();  // before the next fragment overwrites it
}

__device__ void multiply_tile(const Operands<__half>& in, unsigned top, unsigned left) {
  __shared__ __align__(32) __half a_tile[tile][depth + spare];
  __shared__ __align__(32) __half b_tile[depth][tile + spare];
  __shared__ __align__(32) float staged[block_size / 32][side][side];
  const unsigned warp = threadIdx.x / 32;
  const unsigned warp_row = warp / 4 * down * side;
  const unsigned warp_col = warp % 4 * across * side;

  Sums sums[down * across];
  for (Sums& fragment : sums) wmma::fill_fragment(fragment, 0.0F);
  for (unsigned first = 0; first < in.inner; first += depth) {
    // Past the edge of c it copies the last row or columns again, which spoils only cells that are never stored.
    for (unsigned turn = 0; turn < tile * depth / 8 / block_size; ++turn) {
      const unsigned i = 8 * (turn * block_size + threadIdx.x);
      const std::size_t a_row = min(top + i / depth, in.rows - 1);
      const std::size_t b_row = first + i / tile;
      copy_eight(&a_tile[i / depth][i % depth], &in.a[a_row * in.inner + first + i % depth]);
      copy_eight(&b_tile[i / tile][i % tile], &in.b[b_row * in.b_width + min(left + i % tile, in.b_width - 8)]);
    }
    __syncthreads();  // the tiles must be whole before anyone reads them
    for (unsigned k = 0; k < depth; k += side) {
      wmma::fragment<wmma::matrix_a, side, side, side, __half, wmma::row_major> of_a[down];
      wmma::fragment<wmma::matrix_b, side, side, side, __half, wmma::row_major> of_b[across];
      for (unsigned i = 0; i < down; ++i)
        wmma::load_matrix_sync(of_a[i], &a_tile[warp_row + i * side][k], depth + spare);
      for (unsigned j = 0; j < across; ++j)
        wmma::load_matrix_sync(of_b[j], &b_tile[k][warp_col + j * side], tile + spare);
      for (unsigned n = 0; n < down * across; ++n) wmma::mma_sync(sums[n], of_a[n / across], of_b[n % across], sums[n]);
    }
    __syncthreads();  // everyone must have read them before they are overwritten
  }
#pragma unroll
  for (unsigned n = 0; n < down * across; ++n)
    store(sums[n], staged[warp], in, top + warp_row + n / across * side, left + warp_col + n % across * side);
}
#else
// Older GPUs have no wmma. The step skips itself there.
__device__ void multiply_tile(const Operands<__half>& /*in*/, unsigned /*top*/, unsigned /*left*/) {}
#endif

__global__ __launch_bounds__(block_size, 2) void multiply(Operands<__half> in) {
  const unsigned tiles_across = (in.cols + tile - 1) / tile;
  multiply_tile(in, blockIdx.x / tiles_across * tile, blockIdx.x % tiles_across * tile);
}

}  // namespace

Plan tensor_cores(const HalfJob& job, Workspace& gpu) {
  gpulab::cuda::require_tensor_cores(multiply, gpu);
  const Padding<__half> padding(job, depth, gpu);
  const unsigned blocks = blocks_in_x(job.rows, tile) * blocks_in_x(job.cols, tile);
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, tile, sizeof(__half)));
  return {[=] { multiply<<<blocks, block_size>>>(padding.make()); }};
}

}  // namespace matmul::cuda
