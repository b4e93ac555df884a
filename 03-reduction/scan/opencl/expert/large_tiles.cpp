// Launches large_tiles.cl.
#include "tiles.hpp"

namespace scan::opencl {

Plan large_tiles(const Job& job, Workspace& gpu) {
  const Kernel add_up_tiles = kernel_on_tiles(gpu, "large_tiles.cl", "add_up_tiles");
  const Kernel scan_in_one_group = kernel_on_tiles(gpu, "large_tiles.cl", "scan_in_one_group");
  const Kernel scan_tiles = kernel_on_tiles(gpu, "large_tiles.cl", "scan_tiles");
  const std::size_t tiles = gpulab::divide_up(job.n, tile_size);
  const cl::Buffer totals = gpu.scratch<cl_uint>(tiles);
  const cl::Buffer starts = gpu.scratch<cl_uint>(tiles);
  return {[=] {
    add_up_tiles({tiles, items}, job.values, job.n, totals);
    scan_in_one_group({1, items}, totals, cl_ulong{tiles}, /*exclusive=*/cl_int{1}, starts);
    scan_tiles({tiles, items}, job.values, job.n, job.exclusive, starts, job.sums);
  }};
}

}  // namespace scan::opencl
