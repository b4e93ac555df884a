// What a thread keeps of one point's scores, and the verdict that comes of it.
//
// Tensor cores make a score sooner than a thread can sort it into a list of the two least. So think of a thread's
// scores as a table, with a row for each chunk. It keeps only the least of each column, and the three least of the
// rows' minima. A score below the threshold must lie where a column and a row that are below it cross.
//
// The scores are compared as integers, of which Hopper takes the least of three in one instruction. That is the right
// order unless both are negative, and any score that rounding has made negative is a candidate anyway.
#pragma once

#include "product.cuh"

namespace kmeans::cuda {

class Shortlist {
 public:
  __device__ Shortlist() {
    for (int& least : columns_) least = INT32_MAX;
    for (int& least : chunks_) least = INT32_MAX;
  }

  // `score(chunk, column)` gives this thread's scores in `count` chunks, which it numbers from 0.
  template <unsigned count, class Score>
  __device__ void offer(std::uint32_t first_chunk, std::uint32_t chunk_mask, const Score& score) {
    static_assert(count == 1 || count % 2 == 0);
    const auto bits = [&](unsigned chunk, unsigned column) { return __float_as_int(score(chunk, column)); };
    // The chunk's number takes the lowest bits, and so travels with its least score.
    const auto least_in = [&](unsigned chunk) {
      int least = min(bits(chunk, 0), bits(chunk, 1));
#pragma unroll
      for (unsigned column = 2; column < own_columns; column += 2)
        least = least_of_three(least, bits(chunk, column), bits(chunk, column + 1));
      return static_cast<int>((static_cast<unsigned>(least) & ~chunk_mask) | ((first_chunk + chunk) & chunk_mask));
    };
    if constexpr (count == 1) {
      for (unsigned column = 0; column < own_columns; ++column) columns_[column] = min(columns_[column], bits(0, column));
      insert(least_in(0));
    } else {
#pragma unroll
      for (unsigned chunk = 0; chunk < count; chunk += 2) {
        for (unsigned column = 0; column < own_columns; ++column)
          columns_[column] = least_of_three(columns_[column], bits(chunk, column), bits(chunk + 1, column));
        insert(least_in(chunk), least_in(chunk + 1));
      }
    }
  }

  // For a whole warp, in which four neighbouring lanes share a point.
  template <class Number>
  __device__ void judge(const Operands<Number>& in, const Extremes& extremes, std::uint32_t point,
                        PointMeasure measure) const {
    const auto mask = static_cast<int>(in.chunk_mask);
    const float best = fmaxf(__int_as_float(least_of_sharers(chunks_[0]) | mask), 0);
    const float radius = in.bound.radius(best, measure, extremes);
    const int threshold = __float_as_int(best + in.bound.margin(radius, measure, extremes)) | mask;

    unsigned columns = 0;
    int next = chunks_[1] & ~mask;  // if there is one candidate, the least of the other scores
#pragma unroll
    for (unsigned column = 0; column < own_columns; ++column) {
      if (columns_[column] <= threshold) columns |= 1U << column;
      if (columns_[column] > threshold) next = min(next, columns_[column]);
    }
    const float gap = in.bound.gap(radius, __int_as_float(least_of_sharers(next)), measure);
    const unsigned chunk_count =
        chunks_[2] <= threshold ? in.centroid_slots / chunk_size : (chunks_[1] <= threshold ? 2 : 1);
    const auto narrow = [](auto number) { return static_cast<std::uint16_t>(number); };
    report(in.findings, point, gap,
           {narrow(columns), narrow(chunk_count), narrow(chunks_[0] & mask), narrow(chunks_[1] & mask)});
  }

 private:
  static constexpr unsigned whole_warp = 0xFFFFFFFF;

  // The compiler finds only some of these by itself.
  static __device__ int least_of_three(int a, int b, int c) {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12000
    return __vimin3_s32(a, b, c);
#else
    return min(min(a, b), c);
#endif
  }

  __device__ void insert(int packed) {
    chunks_[2] = min(chunks_[2], max(chunks_[1], packed));
    chunks_[1] = min(chunks_[1], max(chunks_[0], packed));
    chunks_[0] = min(chunks_[0], packed);
  }

  // Two at once take eight instructions, and not ten.
  __device__ void insert(int one, int other) {
    const int low = min(one, other);
    const int high = max(one, other);
    chunks_[2] = least_of_three(chunks_[2], max(chunks_[1], low), max(chunks_[0], high));
    chunks_[1] = least_of_three(chunks_[1], max(chunks_[0], low), high);
    chunks_[0] = min(chunks_[0], low);
  }

  static __device__ int least_of_sharers(int own) {
    const int of_two = min(own, __shfl_xor_sync(whole_warp, own, 1));
    return min(of_two, __shfl_xor_sync(whole_warp, of_two, 2));
  }

  static __device__ void report(const Findings& findings, std::uint32_t point, float gap, Candidates own) {
    const unsigned sharer = threadIdx.x % point_sharers;
    unsigned count = own.count();
    count += __shfl_xor_sync(whole_warp, count, 1);
    count += __shfl_xor_sync(whole_warp, count, 2);
    if (count > 1) findings.candidates[std::size_t{point} * point_sharers + sharer] = own;
    if (count > 1 ? sharer != 0 : own.columns == 0) return;
    const std::uint32_t label = own.first_chunk * chunk_size + place_in_chunk(sharer, __ffs(own.columns) - 1);
    findings.verdicts[point] = count > 1 ? in_doubt | count : label;
    findings.gaps[point] = count > 1 ? 0 : gap;
  }

  int columns_[own_columns];
  int chunks_[3];
};

}  // namespace kmeans::cuda
