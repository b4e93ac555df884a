// CUDA's atomics. Only one thread runs at a time, so a plain read and write is atomic enough.
#include <algorithm>

#include "api_call.hpp"
#include "host_access.hpp"
#include "kernel_access.hpp"
#include "races.hpp"
#include "settings.hpp"
#include "warp_ops.hpp"

namespace gpulab::sim {
namespace {

template <class T>
bool have_same_bits(T a, T b) {
  return std::bit_cast<std::array<std::byte, sizeof(T)>>(a) == std::bit_cast<std::array<std::byte, sizeof(T)>>(b);
}

template <class T>
T updated(AtomicOp op, T old, T value, T expected) {
  if (op == AtomicOp::add) return static_cast<T>(old + value);
  if (op == AtomicOp::sub) return static_cast<T>(old - value);
  if (op == AtomicOp::min) return std::min(old, value);
  if (op == AtomicOp::max) return std::max(old, value);
  if (op == AtomicOp::compare_and_swap) return have_same_bits(old, expected) ? value : old;
  if constexpr (std::is_integral_v<T>) {
    if (op == AtomicOp::increment) return old >= value ? T() : static_cast<T>(old + 1);
    if (op == AtomicOp::decrement) return old == T() || old > value ? value : static_cast<T>(old - 1);
    if (op == AtomicOp::bit_and) return static_cast<T>(old & value);
    if (op == AtomicOp::bit_or) return static_cast<T>(old | value);
    if (op == AtomicOp::bit_xor) return static_cast<T>(old ^ value);
  }
  return op == AtomicOp::load ? old : value;
}

// Null if there is nothing to check.
Region* begin_atomic(Thread& thread, Site* site, AtomicOp op, const void* address, std::size_t bytes) {
  site->action = op == AtomicOp::load ? Action::atomic_read : Action::atomic;
  settle_pending_store(thread);
  if (Fiber::is_on_a_stack(address)) {
    report(Kind::crash, site,
           {"In " + name_of(thread) +
                " applies an atomic to a local variable. A GPU faults, and each thread has its own anyway.",
            "put the variable in global or __shared__ memory."});
    fault(cudaErrorIllegalAddress);
  }
  Region* region = admit(thread, site, site->action, address, bytes);
  if (region == nullptr) return nullptr;
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0) refuse_misaligned(thread, site, address, bytes);
  if (op != AtomicOp::store && op != AtomicOp::exchange)
    require_written(thread, site, *region, static_cast<std::size_t>(region->offset_of(address)), bytes);
  return region;
}

}  // namespace

template <class T>
T atomic(AtomicOp op, Scope scope, T* address, T value, T expected) {
  const void* return_address = __builtin_return_address(0);
  std::unique_lock<std::recursive_mutex> lock;
  if (running == nullptr) {
    lock = lock_runtime();
    check_host_access(address, sizeof(T), op == AtomicOp::load ? Action::atomic_read : Action::atomic, return_address);
  } else if (Site* site = current_site(return_address);
             Region* region = begin_atomic(*running, site, op, address, sizeof(T))) {
    if (running->undefined.shuffle != nullptr)
      store_after_undefined_shuffle(*running, site, std::as_bytes(std::span(&value, 1)));
    const bool changes = !have_same_bits(*address, updated(op, *address, value, expected));
    check_kernel_atomic(*running, site, *region, op, scope, address, sizeof(T), changes);
  }
  const T old = *address;
  if (op != AtomicOp::load) *address = updated(op, old, value, expected);
  // Two atomics that should have been one are no race. They go wrong only if another lane comes between them.
  static const bool lets_others_in = interleave.value() != 0;
  if (lets_others_in && running != nullptr) wait_as(State::paused);
  return old;
}

#define GPULAB_SIM_ATOMIC_FOR(T) template T atomic(AtomicOp, Scope, std::add_pointer_t<T>, T, T);
GPULAB_SIM_ATOMIC_FOR(bool)
GPULAB_SIM_ATOMIC_FOR(char)
GPULAB_SIM_ATOMIC_FOR(signed char)
GPULAB_SIM_ATOMIC_FOR(unsigned char)
GPULAB_SIM_ATOMIC_FOR(short)
GPULAB_SIM_ATOMIC_FOR(unsigned short)
GPULAB_SIM_ATOMIC_FOR(int)
GPULAB_SIM_ATOMIC_FOR(unsigned)
GPULAB_SIM_ATOMIC_FOR(long)
GPULAB_SIM_ATOMIC_FOR(unsigned long)
GPULAB_SIM_ATOMIC_FOR(long long)
GPULAB_SIM_ATOMIC_FOR(unsigned long long)
GPULAB_SIM_ATOMIC_FOR(float)
GPULAB_SIM_ATOMIC_FOR(double)

}  // namespace gpulab::sim
