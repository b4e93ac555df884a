// Every access that a kernel makes to memory other than its own stack.
#pragma once

#include "grid.hpp"

namespace gpulab::sim {

// A thread yields at this much impatience. A few looks at one atomic word reach it, but it takes many plain reads.
inline constexpr unsigned polling_impatience = 1 << 14;

// A guess at a struct's alignment, which decides how many instructions move it.
constexpr std::size_t piece_of_struct(std::size_t bytes) { return bytes % 4 == 0 ? 4 : 2 - bytes % 2; }

// Checks that the thread may touch these bytes, and returns their region. Null if there is nothing more to check: they
// are constants, or the mistake has been reported and the access can do no harm. If it could, the launch ends.
Region* admit(Thread& thread, const Site* site, Action action, const void* address, std::size_t bytes);

// A plain or volatile access, which the program itself is about to make. `piece` is as in Event.
void check_kernel_access(Thread& thread, Site* site, Action action, const void* address, std::size_t bytes,
                         std::size_t piece);

// An atomic, once admitted, and before it takes effect. `changes` is whether it will change the word.
void check_kernel_atomic(Thread& thread, Site* site, Region& region, AtomicOp op, Scope scope, const void* address,
                         std::size_t bytes, bool changes);

// Reports a read of bytes that nothing wrote, and makes them 0, so that one mistake does not lead to others.
void require_written(const Thread& thread, const Site* site, Region& region, std::size_t offset, std::size_t bytes);

[[noreturn]] void refuse_misaligned(const Thread& thread, const Site* site, const void* address, std::size_t alignment);

}  // namespace gpulab::sim
