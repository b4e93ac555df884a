// CUDA's complex numbers: a pair of floats or doubles, real part first.
#pragma once

#include <complex>

#include "cuda_runtime.h"

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): the arguments are types and CUDA's names
#define GPULAB_SIM_COMPLEX(Pair, Real, f)                                                            \
  inline Pair make_##Pair(Real real, Real imaginary) { return {real, imaginary}; }                   \
  inline Real cuCreal##f(Pair z) { return z.x; }                                                     \
  inline Real cuCimag##f(Pair z) { return z.y; }                                                     \
  inline Real cuCabs##f(Pair z) { return std::hypot(z.x, z.y); }                                     \
  inline Pair cuConj##f(Pair z) { return {z.x, -z.y}; }                                              \
  inline Pair cuCadd##f(Pair a, Pair b) { return {a.x + b.x, a.y + b.y}; }                           \
  inline Pair cuCsub##f(Pair a, Pair b) { return {a.x - b.x, a.y - b.y}; }                           \
  inline Pair cuCmul##f(Pair a, Pair b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }   \
  inline Pair cuCfma##f(Pair a, Pair b, Pair c) { return cuCadd##f(cuCmul##f(a, b), c); }            \
  inline Pair cuCdiv##f(Pair a, Pair b) {                                                            \
    const std::complex<Real> quotient = std::complex<Real>(a.x, a.y) / std::complex<Real>(b.x, b.y); \
    return {quotient.real(), quotient.imag()};                                                       \
  }
GPULAB_SIM_COMPLEX(cuFloatComplex, float, f)
GPULAB_SIM_COMPLEX(cuDoubleComplex, double, )
#undef GPULAB_SIM_COMPLEX

inline cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return {static_cast<float>(z.x), static_cast<float>(z.y)};
}
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
