// A block's sums in shared memory, with a copy for each lane of a warp.
//
// Lanes with one label then no longer queue for one address. And they use different banks whatever their labels, since
// the copies of a cluster lie an odd number of words apart. The copies are combined in the warp, once, at the end.
#pragma once

#include "lane_room.hpp"
#include "totals.cuh"

namespace kmeans::cuda {

// Every thread of the block must make one, and call finish().
template <unsigned known_dims>
class LaneSums {
 public:
  __device__ LaneSums(Shape shape, const Totals& totals, unsigned copies, unsigned* shared_words)
      : shape_(shape), totals_(totals), copies_(copies), words_(shared_words) {
    for (unsigned i = threadIdx.x; i < shape.k * copies * words_a_copy(dims()); i += threads) words_[i] = 0;
    for (unsigned d = 0; d != known_dims; ++d) scales_[d] = totals.scales[d];
    __syncthreads();  // nobody adds before all are zero
  }

  // A `sign` of -1 takes the point out again.
  template <class Point>
  __device__ void add(std::uint32_t cluster, const Point& point, int sign = 1) const {
    const auto fixed = [&](unsigned d) {
      return to_fixed(point[d], static_cast<float>(sign) * (known_dims > 0 ? scales_[d] : totals_.scales[d]));
    };
    if (copies_ == 0) {
      atomicAdd(&totals_.counts[cluster], static_cast<unsigned>(sign));
      for (unsigned d = 0; d < dims(); ++d) atomicAdd(&totals_.sums[std::size_t{cluster} * dims() + d], fixed(d));
      return;
    }
    unsigned* own = copy_of(cluster, lane() & (copies_ - 1));
    atomicAdd(own, static_cast<unsigned>(sign));
    for (unsigned d = 0; d < dims(); ++d) add_in_halves(own + 1 + std::size_t{2} * d, fixed(d));
  }

  // Each warp takes some of the sums, and each of its lanes one copy. Column `dims` stands for the count.
  __device__ void finish() const {
    __syncthreads();  // nobody reads before all have added
    if (copies_ == 0) return;
    const unsigned team = threadIdx.x / copies_;
    const unsigned values = shape_.k * (dims() + 1);
    for (unsigned first = 0; first < values; first += threads / copies_) {
      const unsigned cluster = (first + team) / (dims() + 1);
      const unsigned d = (first + team) % (dims() + 1);
      Fixed sum = 0;
      if (cluster < shape_.k) {
        const unsigned* own = copy_of(cluster, threadIdx.x % copies_);
        sum = d == dims() ? own[0] : own[1 + 2 * d] | Fixed{own[2 + 2 * d]} << 32;
      }
      for (int flip = static_cast<int>(copies_ / 2); flip > 0; flip /= 2) sum += __shfl_xor_sync(all_lanes, sum, flip);
      if (threadIdx.x % copies_ != 0 || sum == 0) continue;
      if (d == dims()) atomicAdd(&totals_.counts[cluster], static_cast<unsigned>(sum));
      if (d < dims()) atomicAdd(&totals_.sums[cluster * dims() + d], sum);
    }
  }

 private:
  __device__ unsigned dims() const { return known_dims > 0 ? known_dims : shape_.dims; }
  __device__ unsigned* copy_of(std::uint32_t cluster, unsigned number) const {
    return &words_[(cluster * copies_ + number) * static_cast<unsigned>(words_a_copy(dims()))];
  }

  // Shared memory adds only 32 bits by itself. Whoever makes the low word wrap round carries the one.
  static __device__ void add_in_halves(unsigned* halves, Fixed value) {
    const unsigned before = atomicAdd(&halves[0], static_cast<unsigned>(value));
    atomicAdd(&halves[1], static_cast<unsigned>((value + before) >> 32));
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
