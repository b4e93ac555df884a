// The two ways in which the core steps are launched. Each takes its kernels from the file that ladder.cpp names.
// The last argument of every kernel is `tile`, which holds a uint for each work-item.
#pragma once

#include "job.hpp"

namespace scan::opencl {

inline Plan in_one_group(const Job& job, Workspace& gpu, const std::string& file) {
  const Kernel scan_in_one_group = gpu.kernel(file, "scan_in_one_group");
  const std::size_t items = gpu.group_size(1024);
  const auto tile = cl::Local(items * sizeof(cl_uint));
  return {[=] { scan_in_one_group({1, items}, job.values, job.n, job.exclusive, job.sums, tile); }};
}

template <std::size_t elements_per_item>
Plan in_three_passes(const Job& job, Workspace& gpu, const std::string& file) {
  const Kernel add_up_tiles = gpu.kernel(file, "add_up_tiles");
  const Kernel scan_in_one_group = gpu.kernel(file, "scan_in_one_group");
  const Kernel scan_tiles = gpu.kernel(file, "scan_tiles");
  const std::size_t items = gpu.group_size(512);
  const auto tile = cl::Local(items * sizeof(cl_uint));
  const std::size_t tiles = gpulab::divide_up(job.n, items * elements_per_item);
  const cl::Buffer totals = gpu.scratch<cl_uint>(tiles);
  const cl::Buffer starts = gpu.scratch<cl_uint>(tiles);
  return {[=] {
    add_up_tiles({tiles, items}, job.values, job.n, totals, tile);
    scan_in_one_group({1, items}, totals, cl_ulong{tiles}, /*exclusive=*/cl_int{1}, starts, tile);
    scan_tiles({tiles, items}, job.values, job.n, job.exclusive, starts, job.sums, tile);
  }};
}

}  // namespace scan::opencl
