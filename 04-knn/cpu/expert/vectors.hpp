// What the CPU's expert steps do with vectors, beyond the operators of common/cpu/lanes.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __AVX__
#include <immintrin.h>
#endif

#include "../../search.hpp"
#include "cpu/lanes.hpp"

namespace knn::cpu {

using gpulab::cpu::Bits;
using gpulab::cpu::Floats;
using gpulab::cpu::lanes;

template <class Vector>
inline constexpr std::size_t lanes_of = sizeof(Vector) / sizeof(Vector{}[0]);

template <class Vector, class Source, std::size_t... lane>
[[gnu::always_inline]] inline Vector shuffle_lanes(Vector a, Vector b, std::index_sequence<lane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Source{}(lane)...);
#else
  constexpr decltype(a < b) sources{Source{}(lane)...};
  return __builtin_shuffle(a, b, sources);
#endif
}

// Lane i of the result is lane source(i) of a and b together, where those of b follow those of a.
template <class Vector, class Source>
[[gnu::always_inline]] inline Vector shuffle(Vector a, Vector b, Source /*source*/) {
  return shuffle_lanes<Vector, Source>(a, b, std::make_index_sequence<lanes_of<Vector>>());
}

inline Floats broadcast(float value) { return value - Floats{}; }

inline Bits lane_numbers() {
  constexpr std::int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Bits vector;
  std::memcpy(&vector, numbers, sizeof(vector));
  return vector;
}

// These work on numbers and on vectors alike.
template <class T>
T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T greater(T a, T b) {
  return a > b ? a : b;
}

// Combines each lane with the one `apart` from it, and halves that distance until every lane has met all the others.
template <std::size_t apart = lanes / 2, class Vector, class Combine>
[[gnu::always_inline]] inline auto fold(Vector vector, const Combine& combine) {
  vector = combine(vector, shuffle(vector, vector, [](std::size_t lane) { return lane ^ apart; }));
  if constexpr (apart == 1) {
    return vector[0];
  } else {
    return fold<apart / 2>(vector, combine);
  }
}

template <class Vector>
auto least_lane(Vector vector) {
  return fold(vector, [](Vector a, Vector b) { return lesser(a, b); });
}
template <class Vector>
auto greatest_lane(Vector vector) {
  return fold(vector, [](Vector a, Vector b) { return greater(a, b); });
}

// A mask has one bit for each lane. This one has those in which a < b.
inline unsigned mask_below(Floats a, Floats b) {
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
#elif defined(__AVX__)
  return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<Floats>(a < b)));
#else
  return static_cast<unsigned>(fold((a < b) & Bits{1, 2, 4, 8}, [](Bits x, Bits y) { return x | y; }));
#endif
}

inline constexpr unsigned all_lanes = (1U << lanes) - 1;

template <class Mask, class Visit>
[[gnu::always_inline]] inline void for_each_bit(Mask mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

// Up to a vector of the `count` floats at `values`. Any lanes past them are 0, and their memory is not touched.
inline Floats load_up_to(const float* values, std::size_t count) {
  const auto used = static_cast<std::int32_t>(std::min<std::size_t>(count, lanes));
#if defined(__AVX512F__)
  return _mm512_maskz_loadu_ps(static_cast<__mmask16>((1U << used) - 1), values);
#elif defined(__AVX__)
  return _mm256_maskload_ps(values, reinterpret_cast<__m256i>(lane_numbers() < used));
#else
  if (used == lanes) return Floats{values[0], values[1], values[2], values[3]};
  return Floats{values[0], used > 1 ? values[1] : 0, used > 2 ? values[2] : 0, 0};
#endif
}

using Square = std::array<Floats, lanes>;

// Turns rows into columns. A round shuffles the two halves of the square together, like the halves of a pack of cards.
[[gnu::always_inline]] inline Square transpose(Square square) {
#pragma GCC unroll 4
  for (unsigned size = 1; size < lanes; size *= 2) {
    Square next;
#pragma GCC unroll 8
    for (std::size_t row = 0; row < lanes / 2; ++row) {
      const Floats a = square[row];
      const Floats b = square[row + lanes / 2];
      next[2 * row] = shuffle(a, b, [](std::size_t i) { return i % 2 * lanes + i / 2; });
      next[2 * row + 1] = shuffle(a, b, [](std::size_t i) { return i % 2 * lanes + (lanes + i) / 2; });
    }
    square = next;
  }
  return square;
}

// Reads a point for each lane, from row_of(lane), and calls put(d, vector) with each coordinate of them all.
template <class RowOf, class Put>
[[gnu::always_inline]] inline void copy_columns(const RowOf& row_of, std::size_t dims, const Put& put) {
  for (std::size_t first = 0; first < dims; first += lanes) {
    Square square;
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < lanes; ++lane) square[lane] = load_up_to(row_of(lane) + first, dims - first);
    square = transpose(square);
#pragma GCC unroll 16
    for (std::size_t d = 0; d < lanes; ++d) {
      if (first + d < dims) put(first + d, square[d]);
    }
  }
}

// a * b + c. Ties go by the scores, so one pair of points must get one score in every loop. The compiler is therefore
// not left to choose, in each loop anew, whether to round the product.
inline Floats multiply_add(Floats a, Floats b, Floats c) {
#if defined(__AVX512F__)
  return _mm512_fmadd_ps(a, b, c);
#elif defined(__FMA__)
  return _mm256_fmadd_ps(a, b, c);
#else
  return a * b + c;
#endif
}

// A cast between vector types keeps the bits.
inline Floats absolute(Floats values) { return reinterpret_cast<Floats>(reinterpret_cast<Bits>(values) & INT32_MAX); }

// As add_gap() in search.hpp.
template <Norm norm>
Floats add_gaps(Floats totals, Floats gaps) {
  if constexpr (norm == Norm::euclidean) return multiply_add(gaps, gaps, totals);
#ifdef __AVX512DQ__
  constexpr int greater_absolute = 0b1011;
  return _mm512_range_ps(totals, gaps, greater_absolute);
#else
  return greater(absolute(gaps), totals);
#endif
}

}  // namespace knn::cpu
