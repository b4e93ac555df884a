// The grids that this lesson's kernels run on. Each launches `add(a, b, c, n)` from the file that ladder.cpp names.
#pragma once

#include "job.hpp"

namespace vector_add::opencl {

inline Plan launch(const Job& job, Workspace& gpu, const std::string& file, const Grid& grid) {
  const Kernel add = gpu.kernel(file, "add", job.options);
  return {[=] { add(grid, job.a, job.b, job.c, job.n); }};
}

inline Plan one_item(const Job& job, Workspace& gpu, const std::string& file) { return launch(job, gpu, file, {1, 1}); }

inline Plan one_group(const Job& job, Workspace& gpu, const std::string& file) {
  return launch(job, gpu, file, {1, gpu.group_size()});
}

inline Plan item_per_element(const Job& job, Workspace& gpu, const std::string& file) {
  const std::size_t items = gpu.group_size();
  return launch(job, gpu, file, {gpulab::divide_up(job.n, items), items});
}

inline Plan fill_the_device(const Job& job, Workspace& gpu, const std::string& file) {
  const unsigned items = gpu.group_size();
  return launch(job, gpu, file, {gpu.resident_groups(items), items});
}

inline Plan item_per_four(const Job& job, Workspace& gpu, const std::string& file) {
  const std::size_t items = gpu.group_size();
  return launch(job, gpu, file, {gpulab::divide_up(job.n, 4 * items), items});
}

}  // namespace vector_add::opencl
