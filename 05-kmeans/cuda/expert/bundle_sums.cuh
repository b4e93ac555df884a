// A block's sums in shared memory, for the few clusters that nearby points leave and join.
//
// Which clusters those are is not known beforehand, so they claim slots in a small hash table. There are several copies
// of the table, for the reason that lane_sums.cuh gives.
#pragma once

#include "expert/cell_tree.hpp"
#include "point.cuh"
#include "totals.cuh"

namespace kmeans::cuda {

// The greatest power of two that is not above `number`.
inline __device__ unsigned power_within(unsigned number) { return 1U << (31 - __clz(static_cast<int>(number))); }

// Every thread of the block must make one, and call finish().
template <unsigned width>
class BundleSums {
 public:
  // About so many `clusters` are expected. Nobody may add before the block's next barrier.
  __device__ BundleSums(Shape shape, const Totals& totals, unsigned clusters)
      : dims_(dims_within(width, shape)),
        totals_(totals),
        slots_(min(4 * power_within(clusters + 1), sum_entries(width))),
        copies_(min(sum_entries(width) / slots_, most_copies)) {
    __shared__ __align__(16) Entry table[sum_entries(width)];
    table_ = table;
    const auto fours = static_cast<unsigned>(sizeof(Entry) * slots_ * copies_ / sizeof(uint4));
    for (unsigned i = threadIdx.x; i < fours; i += blockDim.x) reinterpret_cast<uint4*>(table)[i] = {};
  }

  // A `sign` of -1 takes the point out again.
  __device__ void add(std::uint32_t cluster, const Point<width>& point, int sign) const {
    Fixed values[width];
    for (unsigned d = 0; d < width; ++d) {
      values[d] = to_fixed(point[d], static_cast<float>(sign) * __ldg(&totals_.scales[min(d, dims_ - 1)]));
    }
    add_sums(cluster, values, static_cast<unsigned>(sign));
  }

  // The same, for `count` points whose sums are known.
  __device__ void add(std::uint32_t cluster, const Fixed* sums, unsigned count, int sign) const {
    Fixed values[width];
    for (unsigned d = 0; d < width; ++d) values[d] = sign > 0 ? sums[d] : -sums[d];
    add_sums(cluster, values, sign > 0 ? count : -count);
  }

  // A thread for each sum. The copies of one slot nearly always belong to one cluster, and then go out as one.
  __device__ void finish() const {
    __syncthreads();  // nobody reads before all have added
    for (unsigned value = threadIdx.x; value < slots_ * width; value += blockDim.x) {
      const unsigned d = value % width;
      const unsigned slot = value / width;
      unsigned tag = 0;
      for (unsigned number = 0; number < most_copies; ++number) tag = max(tag, entry_of(slot, slot + number).tag);
      if (tag == 0 || d >= dims_) continue;
      unsigned count = 0;
      Fixed sum = 0;
#pragma unroll
      for (unsigned number = 0; number < most_copies; ++number) {
        const Entry& entry = entry_of(slot, slot + number);
        const Fixed own = entry.halves[d][0] | Fixed{entry.halves[d][1]} << 32;
        const unsigned own_tag = number < copies_ ? entry.tag : 0;
        count += own_tag == tag ? entry.count : 0;
        sum += own_tag == tag ? own : 0;
        if (own_tag != tag && own_tag != 0) add_to_totals(own_tag - 1, d, own, entry.count);
      }
      add_to_totals(tag - 1, d, sum, count);
    }
  }

 private:
  static constexpr unsigned most_copies = 8;

  struct Entry {
    unsigned tag;  // 0 while it is free, and then its cluster plus one
    unsigned count;
    unsigned halves[width][2];
    unsigned padding;  // an odd number of words puts the copies into different banks
  };

  __device__ Entry& entry_of(unsigned slot, unsigned number) const {
    return table_[(slot & (slots_ - 1)) * copies_ + (number & (copies_ - 1))];
  }

  // Null if the few slots that it tries belong to other clusters. After a loop around atomicCAS the compiler may let
  // the lanes of a warp run on apart, so this one is unrolled.
  __device__ Entry* claim_entry(std::uint32_t cluster) const {
    constexpr unsigned tries = 4;
    Entry* claimed = nullptr;
#pragma unroll
    for (unsigned tried = 0; tried < tries; ++tried) {
      if (claimed != nullptr) break;
      Entry& entry = entry_of(cluster + tried, threadIdx.x);
      const unsigned tag = atomicCAS(&entry.tag, 0, cluster + 1);
      if (tag == 0 || tag == cluster + 1) claimed = &entry;
    }
    return claimed;
  }

  // A cluster that finds no slot goes straight to the totals.
  __device__ void add_sums(std::uint32_t cluster, Fixed (&values)[width], unsigned count) const {
    Entry* entry = claim_entry(cluster);
    if (entry == nullptr) {
      for (unsigned d = 0; d < width; ++d) {
        if (d < dims_) add_to_totals(cluster, d, values[d], count);
      }
      return;
    }
    // This is add_in_halves(), but no coordinate waits for the one before.
    atomicAdd(&entry->count, count);
    for (unsigned d = 0; d < width; ++d) values[d] += atomicAdd(&entry->halves[d][0], static_cast<unsigned>(values[d]));
    for (unsigned d = 0; d < width; ++d) atomicAdd(&entry->halves[d][1], static_cast<unsigned>(values[d] >> 32));
  }

  // The count goes with the first coordinate.
  __device__ void add_to_totals(std::uint32_t cluster, unsigned d, Fixed sum, unsigned count) const {
    if (sum != 0) atomicAdd(&totals_.sums[cluster * dims_ + d], sum);
    if (count != 0 && d == 0) atomicAdd(&totals_.counts[cluster], count);
  }

  unsigned dims_;
  const Totals& totals_;
  unsigned slots_;   // a power of two, and over twice the clusters if there is room
  unsigned copies_;  // also a power of two
  Entry* table_;
};

}  // namespace kmeans::cuda
