// The integer and rounding intrinsics of gpulab_sim/bits.hpp and maths.hpp.
#include <algorithm>
#include <bit>
#include <cfenv>
#include <limits>

#include "cuda_runtime.h"

namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

std::uint64_t joined(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }

template <class T>
T reversed(T x) {
  T result = 0;
  for (unsigned bit = 0; bit < 8 * sizeof(T); ++bit, x >>= 1) result = result << 1 | (x & 1);
  return result;
}

template <class Byte, class T>
T dot_of_bytes(T x, T y, T sum) {
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<T>(static_cast<Byte>(x >> shift) * static_cast<Byte>(y >> shift));
  return sum;
}

// A GPU's conversion to an integer stops at the ends of the range, where C++'s is undefined.
template <class Result, class Value>
Result converted(Value value) {
  if constexpr (std::is_integral_v<Result>) {
    using Limits = std::numeric_limits<Result>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<Value>(Limits::min())) return Limits::min();
    if (value >= static_cast<Value>(Limits::max())) return Limits::max();
  }
  return static_cast<Result>(value);
}

// Not inlined, or the compiler could move the arithmetic out from between the changes of mode.
template <class Result, class Compute>
[[gnu::noinline]] Result compute_now(const Compute& compute) {
  const volatile auto result = converted<Result>(compute());
  return result;
}

template <class Result, class Compute>
Result rounded(int mode, const Compute& compute) {
  std::fesetround(mode);
  const auto result = compute_now<Result>(compute);
  std::fesetround(FE_TONEAREST);
  return result;
}

// For floats, one NaN loses to a number.
template <class T>
T least(T a, T b) {
  return b < a || std::isnan(a) ? b : a;
}
template <class T>
T greatest(T a, T b) {
  return a < b || std::isnan(a) ? b : a;
}

}  // namespace

int __popc(unsigned x) { return std::popcount(x); }
int __popcll(unsigned long long x) { return std::popcount(x); }
int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }
int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
int __ffs(int x) { return __builtin_ffs(x); }
int __ffsll(long long x) { return __builtin_ffsll(x); }
unsigned __brev(unsigned x) { return reversed(x); }
unsigned long long __brevll(unsigned long long x) { return reversed(x); }

unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return (mask >> base & 1) != 0 ? base : UINT_MAX;
  const int direction = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += static_cast<unsigned>(direction)) {
    if ((mask >> bit & 1) != 0) offset -= direction;
    if (offset == 0) return bit;
  }
  return UINT_MAX;
}

unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  unsigned result = 0;
  for (unsigned byte = 0; byte < 4; ++byte)
    result |= static_cast<unsigned>(joined(x, y) >> 8 * (selector >> 4 * byte & 7) & 0xFF) << 8 * byte;
  return result;
}

unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(joined(low, high) << std::min(shift, 32U) >> 32);
}
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>(joined(low, high) >> std::min(shift, 32U));
}
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
int __mulhi(int x, int y) { return static_cast<int>(std::int64_t{x} * y >> 32); }
unsigned __umulhi(unsigned x, unsigned y) { return static_cast<unsigned>(std::uint64_t{x} * y >> 32); }
long long __mul64hi(long long x, long long y) { return static_cast<long long>(Wide{x} * y >> 64); }
unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned long long>(UnsignedWide{x} * y >> 64);
}
int __hadd(int x, int y) { return static_cast<int>((std::int64_t{x} + y) >> 1); }
int __rhadd(int x, int y) { return static_cast<int>((std::int64_t{x} + y + 1) >> 1); }
unsigned __uhadd(unsigned x, unsigned y) { return static_cast<unsigned>((std::uint64_t{x} + y) >> 1); }
unsigned __urhadd(unsigned x, unsigned y) { return static_cast<unsigned>((std::uint64_t{x} + y + 1) >> 1); }
unsigned __sad(int x, int y, unsigned sum) { return sum + static_cast<unsigned>(std::abs(std::int64_t{x} - y)); }
unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + std::max(x, y) - std::min(x, y); }
int __dp4a(int x, int y, int sum) { return dot_of_bytes<std::int8_t>(x, y, sum); }
unsigned __dp4a(unsigned x, unsigned y, unsigned sum) { return dot_of_bytes<std::uint8_t>(x, y, sum); }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define GPULAB_SIM_DEFINE_COMPARISONS(Result, A, B)                                      \
  Result min(A a, B b) { return least(static_cast<Result>(a), static_cast<Result>(b)); } \
  Result max(A a, B b) { return greatest(static_cast<Result>(a), static_cast<Result>(b)); }
GPULAB_SIM_COMPARABLE(GPULAB_SIM_DEFINE_COMPARISONS)

#define GPULAB_SIM_DEFINE_ROUNDINGS(Result, name, parameters, value) \
  Result name##_rn parameters { return converted<Result>(value); }   \
  Result name##_rz parameters {                                      \
    return rounded<Result>(FE_TOWARDZERO, [=] { return value; });    \
  }                                                                  \
  Result name##_ru parameters {                                      \
    return rounded<Result>(FE_UPWARD, [=] { return value; });        \
  }                                                                  \
  Result name##_rd parameters {                                      \
    return rounded<Result>(FE_DOWNWARD, [=] { return value; });      \
  }
GPULAB_SIM_ROUNDED(GPULAB_SIM_DEFINE_ROUNDINGS)
// NOLINTEND(bugprone-macro-parentheses)
