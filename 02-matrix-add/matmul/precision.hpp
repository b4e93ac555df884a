// Half precision: 16 bits a number, of which one is the sign, 5 are the exponent and 10 are the fraction. That keeps
// about three decimal digits. C++20 has no such type on the host, so its bits are worked out here.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace matmul {

enum class Precision : std::uint8_t { float32, half };

using HalfBits = std::uint16_t;

inline constexpr float largest_half = 65504;
inline constexpr float smallest_normal_half = 0x1p-14F;

struct Half {
  // The nearest to `number`, which must be no larger than largest_half.
  explicit Half(float number) {
    const int exponent = std::ilogb(std::max(std::abs(number), smallest_normal_half));
    const float steps = std::nearbyint(std::ldexp(std::abs(number), 10 - exponent));  // 1024 to 2048, if it is normal
    value = std::copysign(std::ldexp(steps, exponent - 10), number);
    bits =
        static_cast<HalfBits>((std::signbit(number) ? 0x8000 : 0) + (exponent + 14) * 1024 + static_cast<int>(steps));
  }

  float value;
  HalfBits bits;
};

}  // namespace matmul
