// The tensor cores, kept busy. Shared memory holds a ring of stages, each a tile of a and a tile of b. Asynchronous
// copies fill the stages ahead, straight from global memory, while the warps multiply the oldest.
//
// This kernel runs on any GPU with tensor cores, and in the simulator. An H100 has instructions of its own for the same
// plan, and hopper/ uses those.
#include <cuda_pipeline.h>

#include "cuda/tensor_cores.cuh"
#include "hopper/multiply.hpp"
#include "padding.cuh"

namespace matmul::cuda {
namespace {

constexpr unsigned tile = 128;
constexpr unsigned depth = 32;
constexpr unsigned stages = 3;
constexpr unsigned block_size = 128;
constexpr unsigned warp_tile = 64;  // four warps stand in a square

// A chunk is eight halves, which is what one copy moves, and one row of what ldmatrix loads.
using Chunk = uint4;
constexpr unsigned a_chunks = depth / 8;  // in a row of the tile
constexpr unsigned b_chunks = tile / 8;

// ldmatrix reads the same chunk of eight rows at once. Each row keeps its chunks in another order, so that those eight
// lie in different banks. That is called a swizzle, and unlike padding it takes no room.
struct Stage {
  __device__ Chunk& of_a(unsigned row, unsigned chunk) { return a[row][chunk ^ (row / 2 % 4)]; }
  __device__ Chunk& of_b(unsigned k, unsigned chunk) { return b[k][chunk ^ (k % 8)]; }

  Chunk a[tile][a_chunks];
  Chunk b[depth][b_chunks];
};

// Loads four pieces of 8 by 8 halves, in the layout that multiply_add() takes. Each lane names one row of one piece.
template <bool is_transposed>
__device__ uint4 load_pieces([[maybe_unused]] const Chunk& row) {
  uint4 pieces{};
#if __CUDA_ARCH__ >= 750
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(&row));
  if constexpr (is_transposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(pieces.x), "=r"(pieces.y), "=r"(pieces.z), "=r"(pieces.w)
                 : "r"(address));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(pieces.x), "=r"(pieces.y), "=r"(pieces.z), "=r"(pieces.w)
                 : "r"(address));
  }
#endif
  return pieces;
}

// Past the edge of c it copies the last row or columns again, which spoils only cells that are never stored.
__device__ void start_copies(Stage& stage, const Operands<__half>& in, unsigned top, unsigned left, unsigned first) {
#pragma unroll
  for (unsigned turn = 0; turn < tile * a_chunks / block_size; ++turn) {
    const unsigned row = threadIdx.x / a_chunks + turn * (block_size / a_chunks);
    const unsigned k = threadIdx.x / b_chunks + turn * (block_size / b_chunks);
    const unsigned a_chunk = threadIdx.x % a_chunks;
    const unsigned b_chunk = threadIdx.x % b_chunks;
    const __half* from_a = in.a + std::size_t{min(top + row, in.rows - 1)} * in.inner + (first + 8 * a_chunk);
    const __half* from_b = in.b + std::size_t{first + k} * in.b_width + min(left + 8 * b_chunk, in.b_width - 8);
    __pipeline_memcpy_async(&stage.of_a(row, a_chunk), from_a, sizeof(Chunk));
    __pipeline_memcpy_async(&stage.of_b(k, b_chunk), from_b, sizeof(Chunk));
  }
}

// A warp's cells, as pieces of 16 by 8. A lane has four cells of each.
using Sums = float[warp_tile / 16][warp_tile / 8][4];

__device__ void add_stage(Sums& sums, Stage& stage, unsigned warp_row, unsigned warp_col) {
  const unsigned lane = threadIdx.x % 32;
#pragma unroll
  for (unsigned k = 0; k < depth; k += 16) {
    uint4 of_a[warp_tile / 16];
    uint4 of_b[warp_tile / 16];
#pragma unroll
    for (unsigned i = 0; i < warp_tile / 16; ++i) {
      of_a[i] = load_pieces<false>(stage.of_a(warp_row + 16 * i + lane % 16, k / 8 + lane / 16));
      of_b[i] = load_pieces<true>(stage.of_b(k + lane % 16, warp_col / 8 + 2 * i + lane / 16));
    }
#pragma unroll
    for (unsigned i = 0; i < warp_tile / 16; ++i) {
#pragma unroll
      for (unsigned j = 0; j < warp_tile / 8; ++j) {
        const uint4& b = of_b[j / 2];
        gpulab::cuda::multiply_add(sums[i][j], {of_a[i].x, of_a[i].z}, {of_a[i].y, of_a[i].w},
                                   j % 2 == 0 ? uint2{b.x, b.y} : uint2{b.z, b.w});
      }
    }
  }
}

__device__ void store_pair(const Operands<__half>& in, unsigned row, unsigned col, float first, float second) {
  if (row >= in.rows || col >= in.cols) return;
  float* to = &in.c[std::size_t{row} * in.cols + col];
  if (in.cols % 2 == 0) {
    *reinterpret_cast<float2*>(to) = make_float2(first, second);
  } else {
    to[0] = first;
    if (col + 1 < in.cols) to[1] = second;
  }
}

__global__ __launch_bounds__(block_size, 2) void multiply(Operands<__half> in) {
  __shared__ Stage ring[stages];
  const unsigned across = (in.cols + tile - 1) / tile;
  const unsigned top = blockIdx.x / across * tile;
  const unsigned left = blockIdx.x % across * tile;
  const unsigned warp_row = threadIdx.x / 64 * warp_tile;
  const unsigned warp_col = threadIdx.x / 32 % 2 * warp_tile;
  const unsigned steps = in.inner / depth;

  // Each step commits one batch of copies, even an empty one, so that the oldest is always the same number behind.
  const auto start_step = [&](unsigned step) {
    if (step < steps) start_copies(ring[step % stages], in, top, left, step * depth);
    __pipeline_commit();
  };
  for (unsigned step = 0; step < stages - 1; ++step) start_step(step);
  Sums sums = {};
  for (unsigned step = 0; step < steps; ++step) {
    __pipeline_wait_prior(stages - 2);
    __syncthreads();  // everyone's copies for this step have arrived, and everyone has left the stage that is filled
                      // next
    start_step(step + stages - 1);
    add_stage(sums, ring[step % stages], warp_row, warp_col);
  }

  const unsigned lane = threadIdx.x % 32;
#pragma unroll
  for (unsigned i = 0; i < warp_tile / 16; ++i) {
#pragma unroll
    for (unsigned j = 0; j < warp_tile / 8; ++j) {
      const unsigned row = top + warp_row + 16 * i + lane / 4;
      const unsigned col = left + warp_col + 8 * j + lane % 4 * 2;
      store_pair(in, row, col, sums[i][j][0], sums[i][j][1]);
      store_pair(in, row + 8, col, sums[i][j][2], sums[i][j][3]);
    }
  }
}

}  // namespace

Plan tensor_pipeline(const HalfJob& job, Workspace& gpu) {
  gpulab::cuda::require_tensor_cores(multiply, gpu);
#ifdef GPULAB_HAS_HOPPER
  if (gpu.properties().major == 9) {
    gpu.note("with Hopper's own instructions");
    const Padding<__half> padding(job, /*depth=*/8, gpu);
    return {[padding, launch = hopper::Launcher()] { launch(padding.make()); }};
  }
#endif
  const Padding<__half> padding(job, depth, gpu);
  const unsigned blocks = blocks_in_x(job.rows, tile) * blocks_in_x(job.cols, tile);
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, tile, sizeof(__half)));
  return {[=] { multiply<<<blocks, block_size>>>(padding.make()); }};
}

}  // namespace matmul::cuda
