// CUDA's integer intrinsics, and its casts that keep a value's bits.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace gpulab::sim {

// std::bit_cast, for programs in C++17.
template <class To, class From>
constexpr To bit_cast(From value) {
  return __builtin_bit_cast(To, value);
}

}  // namespace gpulab::sim

inline int __float_as_int(float x) { return gpulab::sim::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return gpulab::sim::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return gpulab::sim::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return gpulab::sim::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return gpulab::sim::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return gpulab::sim::bit_cast<double>(x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return gpulab::sim::bit_cast<double>(std::uint64_t{static_cast<unsigned>(high)} << 32 | static_cast<unsigned>(low));
}

// The runtime defines the rest. On a GPU each is an instruction or two, and its branches here should not be counted.
int __popc(unsigned x);
int __popcll(unsigned long long x);
int __clz(int x);
int __clzll(long long x);
int __ffs(int x);
int __ffsll(long long x);
unsigned __fns(unsigned mask, unsigned base, int offset);
unsigned __brev(unsigned x);
unsigned long long __brevll(unsigned long long x);
unsigned __byte_perm(unsigned x, unsigned y, unsigned selector);
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift);
int __mul24(int x, int y);
unsigned __umul24(unsigned x, unsigned y);
int __mulhi(int x, int y);
unsigned __umulhi(unsigned x, unsigned y);
long long __mul64hi(long long x, long long y);
unsigned long long __umul64hi(unsigned long long x, unsigned long long y);
int __hadd(int x, int y);
int __rhadd(int x, int y);
unsigned __uhadd(unsigned x, unsigned y);
unsigned __urhadd(unsigned x, unsigned y);
unsigned __sad(int x, int y, unsigned sum);
unsigned __usad(unsigned x, unsigned y, unsigned sum);
int __dp4a(int x, int y, int sum);
unsigned __dp4a(unsigned x, unsigned y, unsigned sum);
