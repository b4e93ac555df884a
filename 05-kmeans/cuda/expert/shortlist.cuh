// What a thread keeps of one point's scores.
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
    for (int& least : columns) least = INT32_MAX;
    for (int& least : chunks) least = INT32_MAX;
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
      for (unsigned column = 0; column < own_columns; ++column) columns[column] = min(columns[column], bits(0, column));
      insert(least_in(0));
    } else {
#pragma unroll
      for (unsigned chunk = 0; chunk < count; chunk += 2) {
        for (unsigned column = 0; column < own_columns; ++column)
          columns[column] = least_of_three(columns[column], bits(chunk, column), bits(chunk + 1, column));
        insert(least_in(chunk), least_in(chunk + 1));
      }
    }
  }

  // The least of each column, and the three least of the chunks' minima.
  int columns[own_columns];
  int chunks[3];

 private:
  // The compiler finds only some of these by itself.
  static __device__ int least_of_three(int a, int b, int c) {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12000
    return __vimin3_s32(a, b, c);
#else
    return min(min(a, b), c);
#endif
  }

  __device__ void insert(int packed) {
    chunks[2] = min(chunks[2], max(chunks[1], packed));
    chunks[1] = min(chunks[1], max(chunks[0], packed));
    chunks[0] = min(chunks[0], packed);
  }

  // Two at once take eight instructions, and not ten.
  __device__ void insert(int one, int other) {
    const int low = min(one, other);
    const int high = max(one, other);
    chunks[2] = least_of_three(chunks[2], max(chunks[1], low), max(chunks[0], high));
    chunks[1] = least_of_three(chunks[1], max(chunks[0], low), high);
    chunks[0] = min(chunks[0], low);
  }
};

}  // namespace kmeans::cuda
