// A stack for each simulated thread, so that it can stop in the middle of a kernel and go on later.
//
// There are only as many stacks as a block has threads. When a block must make way for another, its threads copy the
// little that they use to the heap, and later back to the same addresses. That is how a grid of a quarter of a million
// threads can stand at one barrier. It needs the stack pointer, which Boost.Context gives only at its lowest level.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "model.hpp"

namespace gpulab::sim {

class Fiber {
 public:
  // Runs it until it stops. The first time, that is from the start of `body`, which must not return.
  void resume(void (*body)());
  // Called by the fiber: back to the one that resumed it.
  void stop() { scheduler_ = boost::context::detail::jump_fcontext(scheduler_, nullptr).fctx; }
  // After its last stop.
  void finish();

  // To change blocks: park each fiber of one, vacate the stacks, and unpark each fiber of the other.
  void park();
  void unpark();
  static void vacate_all_stacks();

  static bool is_on_a_stack(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - stacks < stack_bytes * model::threads_per_block;
  }

 private:
  // CUDA allows a thread 512 KiB, and findings are worded on the same stack.
  static constexpr std::size_t stack_bytes = std::size_t{768} * 1024;
  static inline std::uintptr_t stacks = 0;

  static unsigned take_stack();
  std::byte* top() const;

  boost::context::detail::fcontext_t context_ = nullptr;  // the stack pointer, while it is stopped
  boost::context::detail::fcontext_t scheduler_ = nullptr;
  void (*body_)() = nullptr;
  unsigned stack_ = 0;
  std::vector<std::byte> parked_;
};

}  // namespace gpulab::sim
