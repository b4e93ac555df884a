// The grids that this lesson's kernels run on. Each launches `add(a, b, c, rows, cols)` from the file that ladder.cpp
// names.
#pragma once

#include "job.hpp"
#include "tiling.hpp"

namespace matrix_add::opencl {

inline Plan launch(const Job& job, Workspace& gpu, const std::string& file, const Grid& grid) {
  const Kernel add = gpu.kernel(file, "add");
  return {[=] { add(grid, job.a, job.b, job.c, job.rows, job.cols); }};
}

inline Grid grid_of(const Tiling& tiling) {
  return {tiling.blocks_x, tiling.blocks_y, tiling.threads_x, tiling.threads_y};
}

inline Plan item_per_row(const Job& job, Workspace& gpu, const std::string& file) {
  const std::size_t items = gpu.group_size();
  return launch(job, gpu, file, {gpulab::divide_up(job.rows, items), items});
}

inline Plan rows_along_x(const Job& job, Workspace& gpu, const std::string& file) {
  return launch(job, gpu, file, grid_of(Tiling(job.rows, job.cols, gpu.group_size())));
}

inline Plan cols_along_x(const Job& job, Workspace& gpu, const std::string& file) {
  return launch(job, gpu, file, grid_of(Tiling(job.cols, job.rows, gpu.group_size())));
}

inline Plan item_per_four(const Job& job, Workspace& gpu, const std::string& file) {
  const std::size_t items = gpu.group_size();
  return launch(job, gpu, file, {gpulab::divide_up(job.rows * job.cols, 4 * items), items});
}

}  // namespace matrix_add::opencl
