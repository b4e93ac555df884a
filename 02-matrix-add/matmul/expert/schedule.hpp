// Shares the tiles of c among blocks, for CUDA and OpenCL alike.
//
// A block takes one tile, and the blocks run in waves. If the last wave is short, or there is only a short one, some
// multiprocessors are idle. So each of the last tiles may be split: its terms are cut into pieces, each piece gets a
// block, and a second kernel adds the pieces' sums.
#pragma once

#include <cstddef>

#include "harness/workspace.hpp"
#include "shape.hpp"

namespace matmul {

struct Schedule {
  static constexpr unsigned tile = 128;  // a block's cells are tile by tile
  static constexpr unsigned block_size = 256;

  // With no tile split.
  explicit Schedule(const Shape& shape)
      : whole_tiles(static_cast<unsigned>(gpulab::divide_up(shape.rows, tile) * gpulab::divide_up(shape.cols, tile))) {}

  // With as many pieces as finish soonest. A block adds `depth` terms in one step, and times are counted in terms.
  Schedule(const Shape& shape, unsigned depth, unsigned multiprocessors) : Schedule(shape) {
    constexpr std::size_t to_write_and_read_a_piece = 40;
    constexpr std::size_t to_launch_again = 40;
    constexpr unsigned most_waves = 4;  // the sums of more pieces would not stay in the L2 cache
    const std::size_t steps = gpulab::divide_up(shape.inner, depth);
    const unsigned last_tiles = whole_tiles % multiprocessors;
    if (last_tiles == 0) return;
    std::size_t least_time = steps * depth;
    for (unsigned tried = 2; tried <= steps && tried * last_tiles <= most_waves * multiprocessors; ++tried) {
      const std::size_t waves = gpulab::divide_up(std::size_t{tried} * last_tiles, multiprocessors);
      const std::size_t terms = gpulab::divide_up(steps, tried) * depth;
      const std::size_t time = waves * (terms + to_write_and_read_a_piece) + to_launch_again;
      if (time >= least_time) continue;
      least_time = time;
      pieces = tried;
      split_tiles = last_tiles;
    }
    whole_tiles -= split_tiles;
  }

  unsigned all_pieces() const { return split_tiles * pieces; }
  unsigned blocks() const { return whole_tiles + all_pieces(); }

  unsigned whole_tiles;
  unsigned split_tiles = 0;
  unsigned pieces = 1;  // of each split tile
};

}  // namespace matmul
