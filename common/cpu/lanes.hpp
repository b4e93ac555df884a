// Floats side by side in one vector register. GCC and Clang give such a type the usual operators, lane by lane.
#pragma once

#include <cstdint>
#include <cstring>

namespace gpulab::cpu {

#if defined(__AVX512F__)
inline constexpr unsigned lanes = 16;
#elif defined(__AVX__)
inline constexpr unsigned lanes = 8;
#else
inline constexpr unsigned lanes = 4;
#endif

using Floats = float __attribute__((vector_size(lanes * sizeof(float))));
using Bits = std::int32_t __attribute__((vector_size(lanes * sizeof(float))));

// Whether any lane has its sign bit set. Folding the two halves together, again and again, stays in vector registers.
template <unsigned count = lanes>
bool any_negative(const void* numbers) {
  if constexpr (count == 1) {
    std::int32_t bits = 0;
    std::memcpy(&bits, numbers, sizeof(bits));
    return bits < 0;
  } else {
    typedef std::int32_t Half __attribute__((vector_size(count / 2 * sizeof(float))));  // NOLINT(modernize-use-using)
    Half halves[2];
    std::memcpy(halves, numbers, sizeof(halves));
    const Half either = halves[0] | halves[1];
    return any_negative<count / 2>(&either);
  }
}

}  // namespace gpulab::cpu
