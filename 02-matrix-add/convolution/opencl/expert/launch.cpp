// Compiles and launches the two expert kernels.
#include "../job.hpp"
#include "expert/layout.hpp"

namespace convolution::opencl {
namespace {

using namespace expert;

// A work-group for each tile, and the macros that tell patches.cl so.
struct Groups {
  Groups(const Job& job, const Workspace& gpu, std::size_t patch_height)
      : tiles(job.shape, tile_height, tile_width),
        grid(tiles.count, 1, lanes, tile_height / patch_height),
        options(define("LANES", lanes) + define("TILE_HEIGHT", tile_height) + define("PATCH_HEIGHT", patch_height)) {
    gpu.require_group_size(lanes * (tile_height / patch_height));
  }

  Tiles tiles;
  Grid grid;
  std::string options;
};

}  // namespace

Plan filter_pieces(const Job& job, Workspace& gpu) {
  const Groups groups(job, gpu, piece_patch_height);
  const std::string piece = define("PIECE_HEIGHT", piece_height) + define("PIECE_WIDTH", piece_width);
  const Kernel convolve = gpu.kernel("filter_pieces.cl", "convolve", groups.options + piece);
  const Shape shape = job.shape;
  return {[=] {
    for (const Job::Arrays& channel : job.channels) {
      convolve(groups.grid, channel.in, channel.out, job.filter, shape.rows, shape.cols, shape.radius,
               groups.tiles.across);
    }
  }};
}

Plan register_tiles(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const std::string problem =
      define("RADIUS", require_unrolled_radius(shape)) + define("GREATEST_SIDE", SmallFilter::greatest_side);
  const Groups groups(job, gpu, static_cast<std::size_t>(unrolled_patch_height(shape.radius)));
  const Kernel convolve = gpu.kernel("register_tiles.cl", "convolve", groups.options + problem);
  return {[=] {
    const SmallFilter filter(job.filter_on_host);
    for (const Job::Arrays& channel : job.channels) {
      convolve(groups.grid, channel.in, channel.out, filter, shape.rows, shape.cols, groups.tiles.across);
    }
  }};
}

}  // namespace convolution::opencl
