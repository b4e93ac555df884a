// The shape of the tiles of tiles.cl.
#pragma once

#include "opencl/job.hpp"

namespace scan::opencl {

inline constexpr std::size_t items = 256;
inline constexpr std::size_t rows = 8;
inline constexpr std::size_t tile_size = 4 * items * rows;

inline Kernel kernel_on_tiles(Workspace& gpu, const std::string& file, const std::string& name) {
  gpu.require_group_size(items);
  return gpu.kernel(file, name, gpulab::opencl::define("ITEMS", items) + gpulab::opencl::define("ROWS", rows));
}

}  // namespace scan::opencl
