// A GPU step's arithmetic intensity: its operations, for each byte that it asks of global memory. It goes into the
// step's result, and places the step on the report's roofline. A test holds it to the sectors that the simulator
// counts.
#pragma once

#include "harness/workspace.hpp"
#include "shape.hpp"

namespace matmul {

// `bytes_loaded` includes those that a cache supplies.
inline void state_intensity(gpulab::Workspace& gpu, const Shape& shape, double bytes_loaded) {
  const auto bytes_stored = static_cast<double>(sizeof(float) * shape.rows * shape.cols);
  gpulab::Account account;
  account.details = {{"operations_per_byte", 2 * shape.products() / (bytes_loaded + bytes_stored)}};
  gpu.account_with([account](bool /*was_timed*/) { return account; });
}

// With a thread for each cell, a warp fetches `sectors` of 32 bytes for every 32 products.
inline double bytes_loaded_by_warps(const Shape& shape, double sectors) { return shape.products() * sectors; }

// With square tiles of c, all of a is loaded once for each column of tiles, and all of b once for each row of tiles.
inline double bytes_loaded_by_tiles(const Shape& shape, std::size_t tile, std::size_t number_size = sizeof(float)) {
  const std::size_t lines =
      shape.rows * gpulab::divide_up(shape.cols, tile) + shape.cols * gpulab::divide_up(shape.rows, tile);
  return static_cast<double>(lines) * static_cast<double>(shape.inner * number_size);
}

}  // namespace matmul
