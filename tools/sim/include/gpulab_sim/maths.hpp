// What CUDA's maths has beyond C's. The fast intrinsics are computed at full accuracy.
#pragma once

#include <cmath>

// The C library has taken these names for itself, or does so in some versions.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf
#define rsqrt gpulab_sim_rsqrt
#define rsqrtf gpulab_sim_rsqrtf
#define sinpi gpulab_sim_sinpi
#define sinpif gpulab_sim_sinpif
#define cospi gpulab_sim_cospi
#define cospif gpulab_sim_cospif

// A function and its float form.
#define GPULAB_SIM_FUNCTION(name, value)         \
  inline double name(double x) { return value; } \
  inline float name##f(float x) { return static_cast<float>(name(double{x})); }
GPULAB_SIM_FUNCTION(gpulab_sim_rsqrt, 1 / std::sqrt(x))
GPULAB_SIM_FUNCTION(gpulab_sim_sinpi, x == std::floor(x) ? 0 * x : std::sin(M_PI * std::fmod(x, 2)))
GPULAB_SIM_FUNCTION(gpulab_sim_cospi, sinpi(std::fabs(x) + 0.5))
GPULAB_SIM_FUNCTION(rcbrt, 1 / std::cbrt(x))
GPULAB_SIM_FUNCTION(normcdf, std::erfc(-x / M_SQRT2) / 2)
#undef GPULAB_SIM_FUNCTION

inline float rsqrt(float x) { return rsqrtf(x); }
inline void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }
inline void sincos(float x, float* sine, float* cosine) { *sine = std::sin(x), *cosine = std::cos(x); }
inline double norm3d(double x, double y, double z) { return std::hypot(x, y, z); }
inline float norm3df(float x, float y, float z) { return std::hypot(x, y, z); }
inline float rnorm3df(float x, float y, float z) { return 1 / std::hypot(x, y, z); }
inline float norm4df(float x, float y, float z, float w) { return std::hypot(std::hypot(x, y), std::hypot(z, w)); }
inline float rhypotf(float x, float y) { return 1 / std::hypot(x, y); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __saturatef(float x) { return std::fmin(std::fmax(x, 0.0F), 1.0F); }

// The runtime defines the rest.

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
// The result's type, and the two arguments'.
#define GPULAB_SIM_COMPARABLE(X)                                \
  X(int, int, int)                                              \
  X(long, long, long)                                           \
  X(long long, long long, long long)                            \
  X(unsigned, unsigned, unsigned)                               \
  X(unsigned, int, unsigned)                                    \
  X(unsigned, unsigned, int)                                    \
  X(unsigned long, unsigned long, unsigned long)                \
  X(unsigned long, long, unsigned long)                         \
  X(unsigned long, unsigned long, long)                         \
  X(unsigned long long, unsigned long long, unsigned long long) \
  X(unsigned long long, long long, unsigned long long)          \
  X(unsigned long long, unsigned long long, long long)          \
  X(float, float, float)                                        \
  X(double, double, double)                                     \
  X(double, float, double)                                      \
  X(double, double, float)
#define GPULAB_SIM_DECLARE(Result, A, B) \
  Result min(A a, B b);                  \
  Result max(A a, B b);
GPULAB_SIM_COMPARABLE(GPULAB_SIM_DECLARE)
#undef GPULAB_SIM_DECLARE

// Each comes in four roundings: _rn to nearest, _rz toward zero, _ru up and _rd down.
#define GPULAB_SIM_ROUNDED(X)                                         \
  X(float, __fadd, (float x, float y), x + y)                         \
  X(float, __fsub, (float x, float y), x - y)                         \
  X(float, __fmul, (float x, float y), (x * y))                       \
  X(float, __fdiv, (float x, float y), x / y)                         \
  X(float, __fmaf, (float x, float y, float z), std::fma(x, y, z))    \
  X(float, __frcp, (float x), 1 / x)                                  \
  X(float, __fsqrt, (float x), std::sqrt(x))                          \
  X(double, __dadd, (double x, double y), x + y)                      \
  X(double, __dsub, (double x, double y), x - y)                      \
  X(double, __dmul, (double x, double y), (x * y))                    \
  X(double, __ddiv, (double x, double y), x / y)                      \
  X(double, __fma, (double x, double y, double z), std::fma(x, y, z)) \
  X(double, __drcp, (double x), 1 / x)                                \
  X(double, __dsqrt, (double x), std::sqrt(x))                        \
  X(float, __int2float, (int x), x)                                   \
  X(float, __uint2float, (unsigned x), x)                             \
  X(float, __ll2float, (long long x), x)                              \
  X(float, __ull2float, (unsigned long long x), x)                    \
  X(float, __double2float, (double x), x)                             \
  X(double, __int2double, (int x), x)                                 \
  X(double, __uint2double, (unsigned x), x)                           \
  X(double, __ll2double, (long long x), x)                            \
  X(double, __ull2double, (unsigned long long x), x)                  \
  X(int, __float2int, (float x), std::nearbyint(x))                   \
  X(unsigned, __float2uint, (float x), std::nearbyint(x))             \
  X(long long, __float2ll, (float x), std::nearbyint(x))              \
  X(unsigned long long, __float2ull, (float x), std::nearbyint(x))    \
  X(int, __double2int, (double x), std::nearbyint(x))                 \
  X(unsigned, __double2uint, (double x), std::nearbyint(x))           \
  X(long long, __double2ll, (double x), std::nearbyint(x))            \
  X(unsigned long long, __double2ull, (double x), std::nearbyint(x))
#define GPULAB_SIM_DECLARE(Result, name, parameters, value) \
  Result name##_rn parameters;                              \
  Result name##_rz parameters;                              \
  Result name##_ru parameters;                              \
  Result name##_rd parameters;
GPULAB_SIM_ROUNDED(GPULAB_SIM_DECLARE)
#undef GPULAB_SIM_DECLARE
// NOLINTEND(bugprone-macro-parentheses)

inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }
