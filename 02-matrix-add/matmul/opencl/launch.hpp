// The grids that the core steps run on. Each launches `multiply(a, b, c, rows, inner, cols)` from the file that
// ladder.cpp names.
#pragma once

#include "grid.hpp"
#include "intensity.hpp"
#include "job.hpp"

namespace matmul::opencl {

inline Plan launch(const Job& job, Workspace& gpu, const std::string& file, const Grid& grid) {
  const Kernel multiply = gpu.kernel(file, "multiply");
  return {[=] { multiply(grid, job.a, job.b, job.c, cl_ulong{job.rows}, cl_ulong{job.inner}, cl_ulong{job.cols}); }};
}

inline Plan rows_along_x(const Job& job, Workspace& gpu, const std::string& file) {
  const BlockShape group(gpu.group_size());
  if (group.x == 32) state_intensity(gpu, job, bytes_loaded_uncoalesced(job));
  return launch(job, gpu, file, {blocks_in_x(job.rows, group.x), blocks_in_y(job.cols, group.y), group.x, group.y});
}

inline Plan cols_along_x(const Job& job, Workspace& gpu, const std::string& file) {
  const BlockShape group(gpu.group_size());
  if (group.x == 32) state_intensity(gpu, job, bytes_loaded_coalesced(job));
  return launch(job, gpu, file, {blocks_in_x(job.cols, group.x), blocks_in_y(job.rows, group.y), group.x, group.y});
}

// A work-group of x by y items for each tile. These numbers must be those of the kernel's file.
template <unsigned tile, unsigned x, unsigned y>
Plan in_tiles(const Job& job, Workspace& gpu, const std::string& file) {
  gpu.require_group_size(std::size_t{x} * y);
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, tile));
  return launch(job, gpu, file, {blocks_in_x(job.cols, tile), blocks_in_y(job.rows, tile), x, y});
}

}  // namespace matmul::opencl
