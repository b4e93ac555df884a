// Who a thread is, and how threads meet: barriers, fences, shuffles and votes.
#pragma once

#include <cstdint>

#include "gpulab_sim/bits.hpp"
#include "gpulab_sim/vector_types.hpp"

// To a thread these are constants, and the compiler does not watch reads of constants. The runtime writes them.
// The sizes are not dim3, since GCC takes nothing that has a constructor for constant.
extern const uint3 threadIdx asm("gpulab_sim_thread_index");
extern const uint3 blockIdx asm("gpulab_sim_block_index");
extern const uint3 blockDim asm("gpulab_sim_block_size");
extern const uint3 gridDim asm("gpulab_sim_grid_size");
inline constexpr int warpSize = 32;

void __syncthreads();
int __syncthreads_count(int predicate);
int __syncthreads_and(int predicate);
int __syncthreads_or(int predicate);

void __threadfence_block();
void __threadfence();
void __threadfence_system();

void __nanosleep(unsigned nanoseconds);
long long clock64();
[[noreturn]] void __trap();

namespace gpulab::sim {

enum class WarpOp : std::uint8_t {
  sync,
  shuffle,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  ballot,
  all,
  any,
  uniform,
  match_any,
  match_all,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  converge  // waits for no mask, and returns the lanes that came
};

std::uint64_t meet_warp(WarpOp op, unsigned mask, std::uint64_t value = 0, int argument = 0, int width = warpSize);
void meet_grid();
bool is_cooperative();

// As in CUDA, a type narrower than int travels as an int.
template <class T>
using Promoted = decltype(+std::declval<T>());

template <class T>
std::uint64_t widen(T value) {
  return bit_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(value);
}

template <class T>
T shuffle(WarpOp op, unsigned mask, T value, int argument, int width) {
  static_assert(std::is_arithmetic_v<T>, "a shuffle takes a number");
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  return bit_cast<T>(static_cast<Bits>(meet_warp(op, mask, widen(value), argument, width)));
}

inline unsigned vote(WarpOp op, unsigned mask, std::uint64_t value) {
  return static_cast<unsigned>(meet_warp(op, mask, value));
}

}  // namespace gpulab::sim

inline void __syncwarp(unsigned mask = 0xFFFFFFFF) { gpulab::sim::meet_warp(gpulab::sim::WarpOp::sync, mask); }
inline unsigned __activemask() { return gpulab::sim::vote(gpulab::sim::WarpOp::converge, 0, 0); }

// NOLINTBEGIN(readability-identifier-naming): CUDA's names, which no pattern can excuse in a macro
#define GPULAB_SIM_SHUFFLE(name, op)                                                          \
  template <class T>                                                                          \
  gpulab::sim::Promoted<T> name(unsigned mask, T value, int argument, int width = warpSize) { \
    return gpulab::sim::shuffle(gpulab::sim::WarpOp::op, mask, +value, argument, width);      \
  }
GPULAB_SIM_SHUFFLE(__shfl_sync, shuffle)
GPULAB_SIM_SHUFFLE(__shfl_up_sync, shuffle_up)
GPULAB_SIM_SHUFFLE(__shfl_down_sync, shuffle_down)
GPULAB_SIM_SHUFFLE(__shfl_xor_sync, shuffle_xor)
#undef GPULAB_SIM_SHUFFLE

// Signed values are widened with their sign, so one 64-bit minimum serves int and unsigned alike.
#define GPULAB_SIM_VOTE(Result, name, op, T)                                                                         \
  inline Result name(unsigned mask, T value) {                                                                       \
    return static_cast<Result>(gpulab::sim::vote(gpulab::sim::WarpOp::op, mask, static_cast<std::uint64_t>(value))); \
  }
GPULAB_SIM_VOTE(unsigned, __ballot_sync, ballot, int)
GPULAB_SIM_VOTE(int, __all_sync, all, int)
GPULAB_SIM_VOTE(int, __any_sync, any, int)
GPULAB_SIM_VOTE(int, __uni_sync, uniform, int)
GPULAB_SIM_VOTE(int, __reduce_add_sync, add, int)
GPULAB_SIM_VOTE(int, __reduce_min_sync, min, int)
GPULAB_SIM_VOTE(int, __reduce_max_sync, max, int)
GPULAB_SIM_VOTE(unsigned, __reduce_add_sync, add, unsigned)
GPULAB_SIM_VOTE(unsigned, __reduce_min_sync, min, unsigned)
GPULAB_SIM_VOTE(unsigned, __reduce_max_sync, max, unsigned)
GPULAB_SIM_VOTE(unsigned, __reduce_and_sync, bit_and, unsigned)
GPULAB_SIM_VOTE(unsigned, __reduce_or_sync, bit_or, unsigned)
GPULAB_SIM_VOTE(unsigned, __reduce_xor_sync, bit_xor, unsigned)
#undef GPULAB_SIM_VOTE
// NOLINTEND(readability-identifier-naming)

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  return gpulab::sim::vote(gpulab::sim::WarpOp::match_any, mask, gpulab::sim::widen(+value));
}

template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* all_match) {
  const unsigned lanes = gpulab::sim::vote(gpulab::sim::WarpOp::match_all, mask, gpulab::sim::widen(+value));
  *all_match = lanes != 0 ? 1 : 0;
  return lanes;
}
