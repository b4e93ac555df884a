// The compiler's sanitizers put a call before every memory access, basic block and function. We link their calls to
// these in place of the sanitizers' own runtimes.
#include <atomic>

#include "api_call.hpp"
#include "bad_addresses.hpp"
#include "host_access.hpp"
#include "host_objects.hpp"
#include "kernel_access.hpp"
#include "standalone.hpp"

using namespace gpulab::sim;

namespace {

// Calls deeper than this share their caller's sites, or recursion would make millions.
constexpr unsigned deepest_site = 14;

[[gnu::always_inline]] inline void on_access(const void* address, std::size_t bytes, std::size_t piece, Action action,
                                             const void* return_address) {
  if (Thread* thread = running) {
    if (Fiber::is_on_a_stack(address)) return;
    check_kernel_access(*thread, site_at(thread->frame, reinterpret_cast<std::uintptr_t>(return_address)), action,
                        address, bytes, piece);
  } else if (is_watched_on_host(address)) {
    check_host_access(address, bytes, action, return_address);
  } else if (static_cast<const std::byte*>(address)[bytes - 1] == heap_guard_byte) {
    check_heap_guard(address, bytes, action, return_address);
  }
}

// The layouts in which UBSan describes what it checked.
struct SourceLocation {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
};
struct TypeDescription {
  std::uint16_t kind;
  std::uint16_t sign_and_log_bits;
  char name[1];
};
struct TypeCheck {
  SourceLocation location;
  const TypeDescription* type;
  std::uint8_t log_alignment;
};
struct BoundsCheck {
  SourceLocation location;
  const TypeDescription* array;
  const TypeDescription* index;
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names
#define GPULAB_SIM_HOOK(name, bytes, piece, action)                                \
  void __tsan_##name##bytes(const void* address) {                                 \
    on_access(address, bytes, piece, Action::action, __builtin_return_address(0)); \
  }
#define GPULAB_SIM_HOOKS(prefix, bytes, piece)                      \
  GPULAB_SIM_HOOK(prefix##read, bytes, piece, read)                 \
  GPULAB_SIM_HOOK(prefix##write, bytes, piece, write)               \
  GPULAB_SIM_HOOK(prefix##volatile_read, bytes, piece, atomic_read) \
  GPULAB_SIM_HOOK(prefix##volatile_write, bytes, piece, volatile_write)

// These are std::atomic's, which only host code has. They need only work.
#define GPULAB_SIM_UPDATE(bits, T, name, builtin) \
  T __tsan_atomic##bits##_##name(T* address, T value, int) { return builtin(address, value, __ATOMIC_SEQ_CST); }
#define GPULAB_SIM_COMPARE(bits, T, name)                                                                    \
  int __tsan_atomic##bits##_##name(T* address, T* expected, T value, int, int) {                             \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
  }
#define GPULAB_SIM_ATOMICS(bits, T)                                                                                  \
  T __tsan_atomic##bits##_load(const T* address, int) { return __atomic_load_n(address, __ATOMIC_SEQ_CST); }         \
  void __tsan_atomic##bits##_store(T* address, T value, int) { __atomic_store_n(address, value, __ATOMIC_SEQ_CST); } \
  T __tsan_atomic##bits##_compare_exchange_val(T* address, T expected, T value, int, int) {                          \
    return __sync_val_compare_and_swap(address, expected, value);                                                    \
  }                                                                                                                  \
  GPULAB_SIM_UPDATE(bits, T, exchange, __atomic_exchange_n)                                                          \
  GPULAB_SIM_UPDATE(bits, T, fetch_add, __atomic_fetch_add)                                                          \
  GPULAB_SIM_UPDATE(bits, T, fetch_sub, __atomic_fetch_sub)                                                          \
  GPULAB_SIM_UPDATE(bits, T, fetch_and, __atomic_fetch_and)                                                          \
  GPULAB_SIM_UPDATE(bits, T, fetch_or, __atomic_fetch_or)                                                            \
  GPULAB_SIM_UPDATE(bits, T, fetch_xor, __atomic_fetch_xor)                                                          \
  GPULAB_SIM_COMPARE(bits, T, compare_exchange_strong)                                                               \
  GPULAB_SIM_COMPARE(bits, T, compare_exchange_weak)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

GPULAB_SIM_HOOKS(, 1, 1)
GPULAB_SIM_HOOKS(, 2, 2)
GPULAB_SIM_HOOKS(, 4, 4)
GPULAB_SIM_HOOKS(, 8, 8)
GPULAB_SIM_HOOKS(, 16, 16)
GPULAB_SIM_HOOKS(unaligned_, 2, 1)
GPULAB_SIM_HOOKS(unaligned_, 4, 2)
GPULAB_SIM_HOOKS(unaligned_, 8, 4)
GPULAB_SIM_HOOKS(unaligned_, 16, 4)

GPULAB_SIM_ATOMICS(8, std::uint8_t)
GPULAB_SIM_ATOMICS(16, std::uint16_t)
GPULAB_SIM_ATOMICS(32, std::uint32_t)
GPULAB_SIM_ATOMICS(64, std::uint64_t)
void __tsan_atomic_thread_fence(int /*order*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }
void __tsan_atomic_signal_fence(int /*order*/) {}

// GCC calls these for a struct that one aligned instruction cannot move.
void __tsan_read_range(const void* address, std::size_t bytes) {
  on_access(address, bytes, piece_of_struct(bytes), Action::read, __builtin_return_address(0));
}
void __tsan_write_range(const void* address, std::size_t bytes) {
  on_access(address, bytes, piece_of_struct(bytes), Action::write, __builtin_return_address(0));
}
void __tsan_vptr_read(const void* address) { on_access(address, 8, 8, Action::read, __builtin_return_address(0)); }
void __tsan_vptr_update(const void* address, const void* /*table*/) {
  on_access(address, 8, 8, Action::write, __builtin_return_address(0));
}

void __tsan_init() { note_translated_code(__builtin_return_address(0)); }

void __tsan_func_entry(const void* caller) {
  const auto return_address = reinterpret_cast<std::uintptr_t>(caller);
  Thread* thread = running;
  if (thread == nullptr)
    host_calls.return_addresses[host_calls.depth++ % host_calls.return_addresses.size()] = return_address;
  else if (thread->frame->depth < deepest_site)
    thread->frame = site_at(thread->frame, return_address);
  else
    ++thread->calls_too_deep;
}

void __tsan_func_exit() {
  Thread* thread = running;
  if (thread == nullptr) {
    --host_calls.depth;
  } else if (thread->calls_too_deep > 0) {
    --thread->calls_too_deep;
  } else {
    thread->trace->add({thread->frame});  // lanes that return early wait here for the others
    thread->frame = thread->frame->caller;
  }
}

void __sanitizer_cov_trace_pc() {
  if (Thread* thread = running) take_step(*thread, reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)));
}

void __ubsan_handle_out_of_bounds(const BoundsCheck* check, std::int64_t index) {
  if (running == nullptr) return;
  constexpr std::uint16_t signed_32_bits = 5 << 1 | 1;
  refuse_declared_index(*running, current_site(__builtin_return_address(0)), check->array->name,
                        check->index->sign_and_log_bits == signed_32_bits ? static_cast<std::int32_t>(index) : index);
}

void __ubsan_handle_missing_return(const SourceLocation* /*location*/) {
  report(
      Kind::crash, current_site(__builtin_return_address(0)),
      {"This function reaches its end without returning a value.", "add the `return`, or declare the function void."});
  running != nullptr ? fault(cudaErrorLaunchFailure) : end_program();
}

// A CPU forgives a misaligned access, and a GPU does not.
void __ubsan_handle_type_mismatch_v1(const TypeCheck* check, const void* address) {
  if (running == nullptr || address == nullptr || Fiber::is_on_a_stack(address) || find_region(address) == nullptr)
    return;
  refuse_misaligned(*running, current_site(__builtin_return_address(0)), address,
                    std::size_t{1} << check->log_alignment);
}
}
