// The end of part 3 of product_plan.hpp: from a point's four shortlists to its verdict.
#pragma once

#include "shortlist.cuh"

namespace kmeans::cuda {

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

  template <class Number>
  __device__ void judge(unsigned row, std::size_t point, PointMeasure measure, const Operands<Number>& in, const Extremes& extremes) const {
    const auto mask = static_cast<int>(in.chunk_mask);
    const int4 chunks[] = {chunks_[0][row], chunks_[1][row], chunks_[2][row], chunks_[3][row]};
    const int least = min(min(chunks[0].x, chunks[1].x), min(chunks[2].x, chunks[3].x));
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
      const int4 own = chunks[sharer];
      const unsigned columns = columns_below(row, sharer, __int_as_float(threshold), least_excess);
      const unsigned chunk_count = own.z < threshold ? in.centroid_slots / chunk_size : (own.y < threshold ? 2 : 1);
      const auto narrow = [](auto number) { return static_cast<std::uint16_t>(number); };
      candidates.of[sharer] = {narrow(columns), narrow(chunk_count), narrow(own.x & mask), narrow(own.y & mask)};
      count += static_cast<unsigned>(__popc(columns)) * chunk_count;
      all_columns |= columns << sharer * own_columns;
      least_second = min(least_second, own.y);
    }
    if (count > 1) {
      in.findings.candidates[point] = candidates;
      in.findings.verdicts[point] = in_doubt | count;
      in.findings.gaps[point] = 0;
      return;
    }
    // Any other centroid is in another column than the winner, or else in another chunk.
    const float next =
        fminf(__int_as_float(threshold) + __uint_as_float(least_excess), __int_as_float(least_second & ~mask));
    const unsigned winner = __ffs(static_cast<int>(all_columns)) - 1;
    in.findings.verdicts[point] = (least & mask) * chunk_size + place_in_chunk(winner / own_columns, winner % own_columns);
    in.findings.gaps[point] = in.bound.gap(radius, next, measure);
  }

 private:
  // A bit for each. A column's excess over the threshold is negative for those, which as an unsigned number is huge.
  __device__ unsigned columns_below(unsigned row, unsigned sharer, float threshold, unsigned& least_excess) const {
    const int4 low = columns_[0][sharer][row];
    const int4 high = columns_[1][sharer][row];
    unsigned bits = 0;
#pragma unroll
    for (const int column : {high.w, high.z, high.y, high.x, low.w, low.z, low.y, low.x}) {
      const unsigned excess = __float_as_uint(__int_as_float(column) - threshold);
      bits = __funnelshift_l(excess, bits, 1);
      least_excess = min(least_excess, excess);
    }
    return bits;
  }

  // The two spare places put a point's four threads into different banks.
  int4 columns_[2][point_sharers][points + 2];
  int4 chunks_[point_sharers][points + 2];
};

}  // namespace kmeans::cuda
