// A block's sums in shared memory, with a copy for each lane of a warp where there is room.
//
// Lanes with one label then no longer queue for one address. And they use different banks whatever their labels, since
// the copies of a cluster lie an odd number of words apart. The block's warps share the copies, so adding is still
// atomic. Sums in registers would need no atomics, but a register has no index: each point would be offered to all k.
#pragma once

#include <algorithm>

#include "expert/lane_room.hpp"
#include "totals.cuh"

namespace kmeans::cuda {

// Every thread of the block must make one, and call finish().
template <unsigned known_dims>
class LaneSums {
 public:
  // The launch must give LaneRoom::bytes of shared memory.
  __device__ LaneSums(Shape shape, const Totals& totals, unsigned copies)
      : shape_(shape), totals_(totals), copies_(copies) {
    extern __shared__ unsigned lane_words[];
    words_ = lane_words;
    for (unsigned i = threadIdx.x; i < shape.k * copies * words_a_copy(dims()); i += threads) words_[i] = 0;
    for (unsigned d = 0; d != known_dims; ++d) scales_[d] = totals.scales[d];
    __syncthreads();  // nobody adds before all are zero
  }

  template <class Point>
  __device__ void add(std::uint32_t cluster, const Point& point) const {
    for (unsigned d = 0; d < dims(); ++d) {
      add_coordinate(cluster, d, to_fixed(point[d], known_dims > 0 ? scales_[d] : totals_.scales[d]), 1, lane());
    }
  }

  // A point is counted with its first coordinate. A `sign` of -1 takes it out again. `number` picks the copy.
  __device__ void add_coordinate(std::uint32_t cluster, unsigned d, Fixed value, int sign, unsigned number) const {
    if (copies_ == 0) {
      if (d == 0) atomicAdd(&totals_.counts[cluster], static_cast<unsigned>(sign));
      atomicAdd(&totals_.sums[std::size_t{cluster} * dims() + d], sign > 0 ? value : -value);
      return;
    }
    unsigned* own = copy_of(cluster, number & (copies_ - 1));
    if (d == 0) atomicAdd(own, static_cast<unsigned>(sign));
    add_in_halves(own + 1 + std::size_t{2} * d, sign > 0 ? value : -value);
  }

  // A thread for each sum. Neighbours start at different copies, to use different banks. And they end at neighbouring
  // totals, so that their atomics travel together.
  __device__ void finish() const {
    __syncthreads();  // nobody reads before all have added
    for (unsigned value = threadIdx.x; copies_ > 0 && value < shape_.k * dims(); value += threads) {
      const unsigned cluster = value / dims();
      const unsigned d = value % dims();
      unsigned count = 0;
      Fixed sum = 0;
#pragma unroll 8
      for (unsigned number = lane(); number < lane() + copies_; ++number) {
        const unsigned* own = copy_of(cluster, number & (copies_ - 1));
        count += own[0];
        sum += own[1 + 2 * d] | Fixed{own[2 + 2 * d]} << 32;
      }
      if (sum != 0) atomicAdd(&totals_.sums[value], sum);
      if (count != 0 && d == 0) atomicAdd(&totals_.counts[cluster], count);
    }
  }

 private:
  __device__ unsigned dims() const { return known_dims > 0 ? known_dims : shape_.dims; }
  __device__ unsigned* copy_of(std::uint32_t cluster, unsigned number) const {
    return &words_[(cluster * copies_ + number) * words_a_copy(dims())];
  }

  Shape shape_;
  Totals totals_;
  unsigned copies_;
  unsigned* words_;
  float scales_[known_dims > 0 ? known_dims : 1];
};

// As many blocks as the device holds at once, since each must zero and combine its sums. Fewer, if the points run out.
template <class Kernel>
unsigned lasting_blocks(Kernel kernel, const LaneRoom& room, std::size_t tiles, const Workspace& gpu) {
  int each = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, room.bytes));
  return static_cast<unsigned>(std::min(tiles, static_cast<std::size_t>(each) * gpu.properties().multiProcessorCount));
}

}  // namespace kmeans::cuda
