// Launches tile_product.cl: with a work-group for each tile, or with the last tiles split as expert/schedule.hpp says.
#include <algorithm>
#include <utility>

#include "expert/padded_shape.hpp"
#include "expert/schedule.hpp"
#include "grid.hpp"
#include "intensity.hpp"
#include "opencl/job.hpp"

namespace matmul::opencl {
namespace {

using gpulab::opencl::define;

// CUDA's kernel is faster with 16. OpenCL has no way to bound a kernel's registers, and with 16 this one is slower.
constexpr unsigned depth = 8;
constexpr std::size_t group_size = Schedule::block_size;
constexpr std::size_t tile_cells = std::size_t{Schedule::tile} * Schedule::tile;

cl_uint narrow(std::size_t side) { return static_cast<cl_uint>(side); }

Kernel kernel(Workspace& gpu, const std::string& name) {
  gpu.require_group_size(group_size);
  return gpu.kernel("tile_product.cl", name,
                    define("TILE", Schedule::tile) + define("DEPTH", depth) + define("GROUP_SIZE", group_size));
}

// A matrix, or a padded copy of it if the two shapes differ. The copying is part of each run.
class Padded {
 public:
  Padded(cl::Buffer matrix, cl_uint2 shape, cl_uint2 new_shape, Workspace& gpu)
      : copy_padded_(kernel(gpu, "copy_padded")), matrix_(std::move(matrix)), shape_(shape), new_shape_(new_shape) {
    if (shape.s[0] != new_shape.s[0] || shape.s[1] != new_shape.s[1]) copy_ = gpu.scratch<float>(floats());
  }

  const cl::Buffer& make() const {
    if (copy_.get() == nullptr) return matrix_;
    copy_padded_({blocks_in_x(floats() / 4, group_size), group_size}, matrix_, shape_.s[0], shape_.s[1], copy_,
                 new_shape_.s[0], new_shape_.s[1]);
    return copy_;
  }

 private:
  std::size_t floats() const { return std::size_t{new_shape_.s[0]} * new_shape_.s[1]; }

  Kernel copy_padded_;
  cl::Buffer matrix_;
  cl::Buffer copy_;
  cl_uint2 shape_;  // rows, and then columns
  cl_uint2 new_shape_;
};

template <class MakeSchedule>
Plan multiply_tiles(const Job& job, Workspace& gpu, MakeSchedule make_schedule) {
  const Shape wide = padded(job, depth, 4);
  const cl_uint rows = narrow(job.rows);
  const cl_uint cols = narrow(job.cols);
  const Padded a(job.a, {{rows, narrow(job.inner)}}, {{rows, narrow(wide.inner)}}, gpu);
  const Padded b(job.b, {{narrow(job.inner), cols}}, {{narrow(wide.inner), narrow(wide.cols)}}, gpu);
  const cl::Buffer pieces = gpu.scratch<float>(std::max<std::size_t>(make_schedule().all_pieces() * tile_cells, 1));
  const Kernel multiply = kernel(gpu, "multiply");
  const Kernel add_pieces = kernel(gpu, "add_pieces");
  return {[=] {
    const Schedule schedule = make_schedule();
    multiply({schedule.blocks(), group_size}, a.make(), b.make(), job.c, rows, narrow(wide.inner), cols,
             narrow(wide.cols), schedule.whole_tiles, schedule.pieces, pieces);
    if (schedule.split_tiles == 0) return;
    add_pieces({tile_cells / group_size, schedule.split_tiles, group_size, 1}, pieces, schedule.whole_tiles,
               schedule.pieces, job.c, rows, cols);
  }};
}

}  // namespace

Plan double_buffered(const Job& job, Workspace& gpu) {
  state_intensity(gpu, job, bytes_loaded_by_tiles(job, Schedule::tile));
  return multiply_tiles(job, gpu, [shape = Shape(job)] { return Schedule(shape); });
}

Plan split_tiles(const Job& job, Workspace& gpu) {
  const cl_uint units = gpu.device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  return multiply_tiles(job, gpu, [shape = Shape(job), units] { return Schedule(shape, depth, units); });
}

}  // namespace matmul::opencl
