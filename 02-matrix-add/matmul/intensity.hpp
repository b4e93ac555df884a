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

// With a thread for each cell and 32 of them side by side in x, a warp fetches these sectors for each term: one of the
// matrix that its lanes share, and of the other one for each lane, or one for each eight neighbours.
inline double bytes_loaded_uncoalesced(const Shape& shape) {
  const std::size_t sectors = gpulab::divide_up(shape.rows, 32) + shape.rows;
  return 32 * static_cast<double>(sectors) * static_cast<double>(shape.inner * shape.cols);
}
inline double bytes_loaded_coalesced(const Shape& shape) {
  const std::size_t sectors = gpulab::divide_up(shape.cols, 32) + gpulab::divide_up(shape.cols, 8);
  return 32 * static_cast<double>(sectors) * static_cast<double>(shape.inner * shape.rows);
}

// With square tiles of c, all of a is loaded once for each column of tiles, and all of b once for each row of tiles.
inline double bytes_loaded_by_tiles(const Shape& shape, std::size_t tile, std::size_t number_size = sizeof(float)) {
  const std::size_t lines =
      shape.rows * gpulab::divide_up(shape.cols, tile) + shape.cols * gpulab::divide_up(shape.rows, tile);
  return static_cast<double>(lines) * static_cast<double>(shape.inner * number_size);
}

}  // namespace matmul
