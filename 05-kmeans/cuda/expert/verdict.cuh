// The end of part 3 of product_plan.hpp: from a point's four shortlists to its verdict.
#pragma once

#include "shortlist.cuh"

namespace kmeans::cuda {

// Those of a point's four threads, in words of 16 bytes.
struct Shortlists {
  int4 columns[point_sharers][2];
  int4 chunks[point_sharers];  // with one to spare
};

// A place in shared memory where each thread leaves its shortlists of several points. Then one thread judges each
// point, which is a quarter of the work that it would be if all four of its threads did so.
template <unsigned points>
class ShortlistTable {
 public:
  __device__ void put(unsigned row, unsigned sharer, const Shortlist& list) {
    columns_[0][sharer][row] = {list.columns[0], list.columns[1], list.columns[2], list.columns[3]};
    columns_[1][sharer][row] = {list.columns[4], list.columns[5], list.columns[6], list.columns[7]};
    chunks_[sharer][row] = {list.chunks[0], list.chunks[1], list.chunks[2], 0};
  }

  __device__ Shortlists take(unsigned row) const {
    Shortlists lists;
    for (unsigned sharer = 0; sharer < point_sharers; ++sharer) {
      lists.chunks[sharer] = chunks_[sharer][row];
      for (unsigned half = 0; half < 2; ++half) lists.columns[sharer][half] = columns_[half][sharer][row];
    }
    return lists;
  }

 private:
  // The two spare places put a point's four threads into different banks.
  int4 columns_[2][point_sharers][points + 2];
  int4 chunks_[point_sharers][points + 2];
};

// A bit for each. A column's excess over the threshold is negative for those, which as an unsigned number is huge.
inline __device__ unsigned columns_below(const int4 (&halves)[2], float threshold, unsigned& least_excess) {
  const auto [low, high] = halves;
  const int last_first[] = {high.w, high.z, high.y, high.x, low.w, low.z, low.y, low.x};
  unsigned bits = 0;
#pragma unroll
  for (const int column : last_first) {
    const unsigned excess = __float_as_uint(__int_as_float(column) - threshold);
    bits = __funnelshift_l(excess, bits, 1);
    least_excess = min(least_excess, excess);
  }
  return bits;
}

struct Verdict {
  __device__ void write(const ProductResults& results, std::size_t point) const {
    results.verdicts[point] = count > 1 ? in_doubt | count : label;
    results.gaps[point] = count > 1 ? 0 : gap;
    if (count > 1) results.candidates[point] = candidates;
  }

  AllCandidates candidates;
  unsigned count;
  std::uint32_t label;  // these two count only if there is one candidate
  float gap;
};

template <class Number>
__device__ Verdict judge(const Shortlists& lists, PointMeasure measure, const Operands<Number>& in,
                         const Extremes& extremes) {
  const auto mask = static_cast<int>(in.chunk_mask);
  const int least = min(min(lists.chunks[0].x, lists.chunks[1].x), min(lists.chunks[2].x, lists.chunks[3].x));
  const float best = fmaxf(__int_as_float(least | mask), 0);
  const float radius = in.bound.radius(best, measure, extremes);
  // Every candidate is below this, with its chunk's number or without.
  const int threshold = (__float_as_int(best + in.bound.margin(radius, measure, extremes)) | mask) + 1;

  unsigned count = 0;
  unsigned all_columns = 0;
  unsigned least_excess = UINT32_MAX;
  int least_second = INT32_MAX;
  AllCandidates candidates;
#pragma unroll
  for (unsigned sharer = 0; sharer < point_sharers; ++sharer) {
    const int4 own = lists.chunks[sharer];
    const unsigned columns = columns_below(lists.columns[sharer], __int_as_float(threshold), least_excess);
    const unsigned chunk_count = own.z < threshold ? in.centroid_slots / chunk_size : (own.y < threshold ? 2 : 1);
    const auto narrow = [](auto number) { return static_cast<std::uint16_t>(number); };
    candidates.of[sharer] = {narrow(columns), narrow(chunk_count), narrow(own.x & mask), narrow(own.y & mask)};
    count += static_cast<unsigned>(__popc(columns)) * chunk_count;
    all_columns |= columns << sharer * own_columns;
    least_second = min(least_second, own.y);
  }
  // If there is one candidate, any other centroid is in another column than that, or else in another chunk.
  const float next =
      fminf(__int_as_float(threshold) + __uint_as_float(least_excess), __int_as_float(least_second & ~mask));
  const unsigned winner = __ffs(static_cast<int>(all_columns)) - 1;
  const std::uint32_t label = (least & mask) * chunk_size + place_in_chunk(winner / own_columns, winner % own_columns);
  return {candidates, count, label, in.bound.gap(radius, next, measure)};
}

}  // namespace kmeans::cuda
