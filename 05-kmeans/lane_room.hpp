// How many copies of the sums a block keeps in shared memory, from step 3 on.
#pragma once

#include "lloyd.hpp"

namespace kmeans {

// A count, and then the low and the high word of each sum.
constexpr std::size_t words_a_copy(std::uint32_t dims) { return 1 + std::size_t{2} * dims; }

// Many clusters leave room for fewer copies, but then fewer lanes share a label too.
struct LaneRoom {
  LaneRoom(Shape shape, std::size_t block_limit) {
    constexpr std::size_t wanted = 19 << 10;  // leaves a multiprocessor room for several blocks
    constexpr std::size_t other_arrays = 13 << 10;
    const std::size_t copy_bytes = shape.k * words_a_copy(shape.dims) * sizeof(std::uint32_t);
    while (copies > 1 && copies * copy_bytes > wanted) copies /= 2;
    if (copies * copy_bytes + other_arrays > block_limit) copies = 0;
    bytes = copies * copy_bytes;
  }

  unsigned copies = 32;  // one for each lane. With none, the points go straight to the totals in global memory.
  std::size_t bytes = 0;
};

}  // namespace kmeans
