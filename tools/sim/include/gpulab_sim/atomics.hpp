// CUDA's atomic functions, for the types that CUDA gives them, and its loads and stores with cache hints.
#pragma once

#include <cstdint>

#include "gpulab_sim/vector_types.hpp"

namespace gpulab::sim {

enum class AtomicOp : std::uint8_t {
  add,
  sub,
  exchange,
  min,
  max,
  increment,
  decrement,
  bit_and,
  bit_or,
  bit_xor,
  compare_and_swap,
  load,
  store
};
enum class Scope : std::uint8_t { block, device };

// Returns the old value. The runtime defines it for each type below.
template <class T>
T atomic(AtomicOp op, Scope scope, T* address, T value, T expected = T());

}  // namespace gpulab::sim

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define GPULAB_SIM_SCOPED(name, op, scope, T)                                                         \
  inline T name(T* address, T value) {                                                                \
    return gpulab::sim::atomic(gpulab::sim::AtomicOp::op, gpulab::sim::Scope::scope, address, value); \
  }
#define GPULAB_SIM_ATOMIC(name, op, T)            \
  GPULAB_SIM_SCOPED(name, op, device, T)          \
  GPULAB_SIM_SCOPED(name##_system, op, device, T) \
  GPULAB_SIM_SCOPED(name##_block, op, block, T)
#define GPULAB_SIM_INTEGER_ATOMIC(name, op) \
  GPULAB_SIM_ATOMIC(name, op, int)          \
  GPULAB_SIM_ATOMIC(name, op, unsigned)     \
  GPULAB_SIM_ATOMIC(name, op, unsigned long long)
#define GPULAB_SIM_SCOPED_CAS(name, scope, T)                                                                      \
  inline T name(T* address, T expected, T value) {                                                                 \
    return gpulab::sim::atomic(gpulab::sim::AtomicOp::compare_and_swap, gpulab::sim::Scope::scope, address, value, \
                               expected);                                                                          \
  }
#define GPULAB_SIM_CAS(T)                            \
  GPULAB_SIM_SCOPED_CAS(atomicCAS, device, T)        \
  GPULAB_SIM_SCOPED_CAS(atomicCAS_system, device, T) \
  GPULAB_SIM_SCOPED_CAS(atomicCAS_block, block, T)
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-identifier-naming): CUDA's names, which no pattern can excuse in a macro
GPULAB_SIM_INTEGER_ATOMIC(atomicAdd, add)
GPULAB_SIM_INTEGER_ATOMIC(atomicExch, exchange)
GPULAB_SIM_INTEGER_ATOMIC(atomicMin, min)
GPULAB_SIM_INTEGER_ATOMIC(atomicMax, max)
GPULAB_SIM_INTEGER_ATOMIC(atomicAnd, bit_and)
GPULAB_SIM_INTEGER_ATOMIC(atomicOr, bit_or)
GPULAB_SIM_INTEGER_ATOMIC(atomicXor, bit_xor)
GPULAB_SIM_ATOMIC(atomicAdd, add, float)
GPULAB_SIM_ATOMIC(atomicAdd, add, double)
GPULAB_SIM_ATOMIC(atomicSub, sub, int)
GPULAB_SIM_ATOMIC(atomicSub, sub, unsigned)
GPULAB_SIM_ATOMIC(atomicExch, exchange, float)
GPULAB_SIM_ATOMIC(atomicMin, min, long long)
GPULAB_SIM_ATOMIC(atomicMax, max, long long)
GPULAB_SIM_ATOMIC(atomicAnd, bit_and, long long)
GPULAB_SIM_ATOMIC(atomicOr, bit_or, long long)
GPULAB_SIM_ATOMIC(atomicXor, bit_xor, long long)
GPULAB_SIM_ATOMIC(atomicInc, increment, unsigned)
GPULAB_SIM_ATOMIC(atomicDec, decrement, unsigned)
GPULAB_SIM_CAS(int)
GPULAB_SIM_CAS(unsigned)
GPULAB_SIM_CAS(unsigned long long)
GPULAB_SIM_CAS(unsigned short)
// NOLINTEND(readability-identifier-naming)

// Each component is atomic by itself.
inline float2 atomicAdd(float2* address, float2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
inline float4 atomicAdd(float4* address, float4 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),
          atomicAdd(&address->w, value.w)};
}

#undef GPULAB_SIM_SCOPED
#undef GPULAB_SIM_ATOMIC
#undef GPULAB_SIM_INTEGER_ATOMIC
#undef GPULAB_SIM_SCOPED_CAS
#undef GPULAB_SIM_CAS

// No cache is modelled, so these are plain loads and stores.
#define GPULAB_SIM_LOAD(name) \
  template <class T>          \
  T name(const T* address) {  \
    return *address;          \
  }
#define GPULAB_SIM_STORE(name)         \
  template <class T, class Value>      \
  void name(T* address, Value value) { \
    *address = value;                  \
  }
// NOLINTBEGIN(readability-identifier-naming)
GPULAB_SIM_LOAD(__ldg)
GPULAB_SIM_LOAD(__ldca)
GPULAB_SIM_LOAD(__ldcg)
GPULAB_SIM_LOAD(__ldcs)
GPULAB_SIM_LOAD(__ldlu)
GPULAB_SIM_LOAD(__ldcv)
GPULAB_SIM_STORE(__stwb)
GPULAB_SIM_STORE(__stcg)
GPULAB_SIM_STORE(__stcs)
GPULAB_SIM_STORE(__stwt)
// NOLINTEND(readability-identifier-naming)
#undef GPULAB_SIM_LOAD
#undef GPULAB_SIM_STORE
