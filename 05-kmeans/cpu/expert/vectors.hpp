// What the CPU's expert steps do with vectors, beyond the operators of cpu/lanes.hpp.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __AVX__
#include <immintrin.h>
#endif

#include "cpu/lanes.hpp"

namespace kmeans::cpu {

using gpulab::cpu::Bits;
using gpulab::cpu::Floats;
using gpulab::cpu::lanes;

constexpr std::size_t in_whole_vectors(std::size_t count) { return (count + lanes - 1) / lanes * lanes; }

// These take any address, aligned or not.
inline Floats load(const float* values) {
  Floats vector;
  std::memcpy(&vector, values, sizeof(vector));
  return vector;
}
inline Bits load(const std::uint32_t* values) {
  Bits vector;
  std::memcpy(&vector, values, sizeof(vector));
  return vector;
}
void store(auto* values, auto vector) { std::memcpy(values, &vector, sizeof(vector)); }

// 0, 1, 2 and so on.
inline Bits lane_numbers() {
  Bits numbers;
  for (unsigned lane = 0; lane < lanes; ++lane) numbers[lane] = static_cast<int>(lane);
  return numbers;
}

// A bit for each lane of a comparison's result.
inline std::uint64_t lane_bits(Bits is_true) {
#if defined(__AVX512F__)
  return _mm512_cmplt_epi32_mask(std::bit_cast<__m512i>(is_true), __m512i{});
#elif defined(__AVX__)
  return static_cast<unsigned>(_mm256_movemask_ps(std::bit_cast<__m256>(is_true)));
#else
  const Bits bits = is_true & Bits{1, 2, 4, 8};
  return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

// Calls `visit(i)`, in order, for each i below `count` that is wanted. `are_wanted(i)` tests a vector of them, from i
// on, and so may look past `count`. Each test leaves a bit, so there is no branch for each i that the CPU must guess.
template <class AreWanted, class Visit>
void for_each_where(std::size_t count, const AreWanted& are_wanted, const Visit& visit) {
  constexpr std::size_t bits = 64;
  for (std::size_t first = 0; first < count; first += bits) {
    const std::size_t left = count - first;
    std::uint64_t wanted = 0;
    for (std::size_t bit = 0; bit < bits && bit < left; bit += lanes)
      wanted |= lane_bits(are_wanted(first + bit)) << bit;
    if (left < bits) wanted &= (std::uint64_t{1} << left) - 1;
    for (; wanted != 0; wanted &= wanted - 1) visit(first + static_cast<unsigned>(std::countr_zero(wanted)));
  }
}

}  // namespace kmeans::cpu
