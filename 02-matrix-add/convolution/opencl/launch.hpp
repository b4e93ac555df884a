// How the core steps' kernels are launched. Each function takes `convolve` from the file that ladder.cpp names.
#pragma once

#include "job.hpp"
#include "overhang.hpp"
#include "tiling.hpp"

namespace convolution::opencl {

// convolve(in, out, filter, rows, cols, further...), once for each channel.
template <class... Further>
Plan launch(const Job& job, const Kernel& convolve, const Tiling& tiling, const Further&... further) {
  const Grid grid(tiling.tiles.count, 1, tiling.threads_x, tiling.threads_y);
  return {[=] {
    for (const Job::Arrays& channel : job.channels) {
      convolve(grid, channel.in, channel.out, job.filter, job.shape.rows, job.shape.cols, further...);
    }
  }};
}

inline void require_constant_room(const Job& job, const Workspace& gpu) {
  require_fit("the filter", job.shape.weights() * sizeof(float), "constant",
              gpu.device().getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>());
}

// The argument for a kernel's `local float* tile`.
inline cl::LocalSpaceArg local_tile(const Tiling& tiling, const Workspace& gpu) {
  require_fit("the tile with its halo", tiling.bytes_with_halo, "local",
              gpu.device().getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
  return cl::Local(tiling.bytes_with_halo);
}

inline Plan item_per_pixel(const Job& job, Workspace& gpu, const std::string& file) {
  skip_if_far_too_wide(job.shape, gpu);
  const Tiling tiling(job.shape, gpu.group_size());
  return launch(job, gpu.kernel(file, "convolve"), tiling, job.shape.radius, tiling.tiles.across);
}

inline Plan with_constant_filter(const Job& job, Workspace& gpu, const std::string& file) {
  require_constant_room(job, gpu);
  return item_per_pixel(job, gpu, file);
}

template <unsigned pixels_per_item>
Plan with_tile(const Job& job, Workspace& gpu, const std::string& file) {
  require_constant_room(job, gpu);
  const Tiling tiling(job.shape, gpu.group_size(), pixels_per_item);
  const Kernel convolve = gpu.kernel(file, "convolve", define("PIXELS_PER_ITEM", pixels_per_item));
  return launch(job, convolve, tiling, job.shape.radius, tiling.tiles.across, local_tile(tiling, gpu));
}

template <unsigned pixels_per_item>
Plan with_fixed_sizes(const Job& job, Workspace& gpu, const std::string& file) {
  constexpr unsigned group_size = 256;
  gpu.require_group_size(group_size);
  const Tiling tiling(job.shape, group_size, pixels_per_item);
  const std::string sizes = define("RADIUS", require_unrolled_radius(job.shape)) + define("ITEMS_X", tiling.threads_x) +
                            define("ITEMS_Y", tiling.threads_y) + define("PIXELS_PER_ITEM", pixels_per_item);
  return launch(job, gpu.kernel(file, "convolve", sizes), tiling, tiling.tiles.across);
}

}  // namespace convolution::opencl
