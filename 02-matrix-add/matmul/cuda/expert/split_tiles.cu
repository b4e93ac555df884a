// The same kernel as `double-buffered`, but the last tiles are split so that every multiprocessor has work until the
// end. expert/schedule.hpp says how. Libraries call this split-K.
#include "padding.cuh"
#include "tile_product.cuh"

namespace matmul::cuda {
namespace {

using tile_product::block_size;
using tile_product::depth;
using tile_product::tile;

// A thread for each cell of a split tile. Atomics would save this kernel, but the order of the additions, and so the
// last digit, would then change from run to run.
__global__ void add_pieces(const float* pieces, Schedule schedule, float* c, unsigned rows, unsigned cols) {
  const unsigned cell = blockIdx.x * block_size + threadIdx.x;
  const tile_product::Place corner = tile_product::corner_of_tile(schedule.whole_tiles + blockIdx.y, cols);
  const unsigned row = corner.row + cell / tile;
  const unsigned col = corner.col + cell % tile;
  if (row >= rows || col >= cols) return;
  float sum = 0;
#pragma unroll 8
  for (unsigned piece = 0; piece < schedule.pieces; ++piece)
    sum += pieces[(blockIdx.y * schedule.pieces + piece) * tile * tile + cell];
  c[std::size_t{row} * cols + col] = sum;
}

}  // namespace

Plan split_tiles(const Job& job, Workspace& gpu) {
  const Padding<float> padding(job, depth, gpu);
  const auto multiprocessors = static_cast<unsigned>(gpu.properties().multiProcessorCount);
  const std::size_t piece_count = Schedule(job, depth, multiprocessors).all_pieces();
  float* pieces = piece_count > 0 ? gpu.scratch<float>(piece_count * tile * tile) : nullptr;
  return {[=] {
    const Schedule schedule(job, depth, multiprocessors);
    const Operands<float>& in = padding.make();
    tile_product::multiply<<<schedule.blocks(), block_size>>>(in, schedule, pieces);
    if (schedule.split_tiles == 0) return;
    const dim3 blocks(tile * tile / block_size, schedule.split_tiles);
    add_pieces<<<blocks, block_size>>>(pieces, schedule, in.c, in.rows, in.cols);
  }};
}

}  // namespace matmul::cuda
