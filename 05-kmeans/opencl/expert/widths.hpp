// The host's side of point.cl, for the steps that keep up to 16 coordinates in registers.
#pragma once

#include <string>

#include "expert/widths.hpp"
#include "opencl/expert/totals.hpp"

namespace kmeans::opencl {

// Finds kernels in one file, compiled so that a work-item holds `own` points. OpenCL compiles as the program runs, and
// for the exact number of dimensions, so no point is padded.
inline auto kernels_for_points(const std::string& file, Workspace& gpu, Shape shape, unsigned own,
                               const std::string& further_options = "") {
  using gpulab::opencl::define;
  // OpenCL does not tell how many work-items run as one. The kernels are right for any number, and best for this.
  constexpr unsigned team_items = 32;
  gpu.require_group_size(group_items);
  const std::string options = "-w" + define("KNOWN_DIMS", shape.dims) + define("OWN", own) +
                              define("TEAM", team_items) + define("NO_CLUSTER", no_cluster) + further_options;
  return [=, &gpu](const std::string& name) { return gpu.kernel(file, name, options); };
}

}  // namespace kmeans::opencl
