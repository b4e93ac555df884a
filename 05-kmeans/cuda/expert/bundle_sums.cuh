// A block's sums in shared memory, for the few clusters that the points of one bundle leave and join.
//
// Which clusters those are is not known beforehand, so they claim slots in a small hash table. A slot has several
// copies of its sums, for the reason that lane_sums.cuh gives.
#pragma once

#include "expert/cell_tree.hpp"
#include "expert/lane_room.hpp"
#include "point.cuh"
#include "totals.cuh"

namespace kmeans::cuda {

template <unsigned width>
class BundleSums {
 public:
  // For a whole block.
  __device__ void begin() {
    if (threadIdx.x < slots) clusters_[threadIdx.x] = no_cluster;
    for (unsigned i = threadIdx.x; i < slots * copies * words_a_copy(width); i += bundle_threads) words_[i] = 0;
    __syncthreads();  // nobody adds before all are zero
  }

  // A `sign` of -1 takes the point out again. A cluster that finds no slot goes straight to the totals.
  __device__ void add(Shape shape, const Totals& totals, std::uint32_t cluster, const Point<width>& point, int sign) {
    const unsigned dims = dims_within(width, shape);
    const unsigned slot = claim_slot(cluster);
    unsigned* own = copy_of(slot % slots, threadIdx.x % copies);
    slot < slots ? atomicAdd(own, static_cast<unsigned>(sign))
                 : atomicAdd(&totals.counts[cluster], static_cast<unsigned>(sign));
#pragma unroll
    for (unsigned d = 0; d < width; ++d) {
      if (d >= dims) break;
      const Fixed value = to_fixed(point[d], static_cast<float>(sign) * __ldg(&totals.scales[d]));
      if (slot < slots) {
        add_in_halves(own + 1 + std::size_t{2} * d, value);
      } else {
        atomicAdd(&totals.sums[cluster * dims + d], value);
      }
    }
  }

  // For a whole block, with a thread for each sum.
  __device__ void finish(Shape shape, const Totals& totals) {
    __syncthreads();  // nobody reads before all have added
    const unsigned dims = dims_within(width, shape);
    for (unsigned value = threadIdx.x; value < slots * dims; value += bundle_threads) {
      const unsigned slot = value / dims;
      const unsigned d = value % dims;
      const std::uint32_t cluster = clusters_[slot];
      if (cluster == no_cluster) continue;
      unsigned count = 0;
      Fixed sum = 0;
      for (unsigned number = 0; number < copies; ++number) {
        const unsigned* own = copy_of(slot, number);
        count += own[0];
        sum += own[1 + 2 * d] | Fixed{own[2 + 2 * d]} << 32;
      }
      if (sum != 0) atomicAdd(&totals.sums[cluster * dims + d], sum);
      if (count != 0 && d == 0) atomicAdd(&totals.counts[cluster], count);
    }
  }

 private:
  static constexpr unsigned slots = 32;
  static constexpr unsigned copies = width <= 3 ? 8 : width <= 8 ? 4 : 2;

  // Returns `slots` if the few that it tries belong to other clusters.
  __device__ unsigned claim_slot(std::uint32_t cluster) {
    constexpr unsigned tries = 4;
    for (unsigned tried = cluster; tried < cluster + tries; ++tried) {
      const std::uint32_t owner = atomicCAS(&clusters_[tried % slots], no_cluster, cluster);
      if (owner == no_cluster || owner == cluster) return tried % slots;
    }
    return slots;
  }
  __device__ unsigned* copy_of(unsigned slot, unsigned number) {
    return &words_[(slot * copies + number) * words_a_copy(width)];
  }

  std::uint32_t clusters_[slots];
  unsigned words_[slots * copies * words_a_copy(width)];
};

}  // namespace kmeans::cuda
