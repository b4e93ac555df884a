// A block for each tile, with the kernel of tile_product.cuh, which loads the next numbers while it multiplies these.
#include "padding.cuh"
#include "tile_product.cuh"

namespace matmul::cuda {

Plan double_buffered(const Job& job, Workspace& gpu) {
  const Padding<float> padding(job, tile_product::depth, gpu);
  const Schedule schedule(job);
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, Schedule::tile));
  return {
      [=] { tile_product::multiply<<<schedule.blocks(), Schedule::block_size>>>(padding.make(), schedule, nullptr); }};
}

}  // namespace matmul::cuda
