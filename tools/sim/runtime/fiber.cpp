#include "fiber.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bitset>
#include <new>

namespace gpulab::sim {
namespace {

namespace context = boost::context::detail;

// Larger than any page.
constexpr std::size_t guard_bytes = std::size_t{64} * 1024;

std::bitset<model::threads_per_block> is_taken;
unsigned lowest_that_may_be_free = 0;

std::byte* all_stacks(std::size_t stack_bytes) {
  static std::byte* const first = [&] {
    void* mapping = mmap(nullptr, stack_bytes * model::threads_per_block, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    auto* bytes = static_cast<std::byte*>(mapping);
    for (std::size_t stack = 0; stack < model::threads_per_block; ++stack)
      mprotect(bytes + stack * stack_bytes, guard_bytes, PROT_NONE);
    return bytes;
  }();
  return first;
}

}  // namespace

// The lowest, so that threads which never wait all run on one stack, which stays in the cache.
unsigned Fiber::take_stack() {
  stacks = reinterpret_cast<std::uintptr_t>(all_stacks(stack_bytes));
  while (is_taken[lowest_that_may_be_free]) ++lowest_that_may_be_free;
  is_taken.set(lowest_that_may_be_free);
  return lowest_that_may_be_free;
}

// Staggered, or all the tops would compete for one set of the cache.
std::byte* Fiber::top() const {
  return all_stacks(stack_bytes) + (stack_ + 1) * stack_bytes - std::size_t{stack_} % 128 * 448;
}

void Fiber::resume(void (*body)()) {
  if (context_ == nullptr) {
    body_ = body;
    stack_ = take_stack();
    context_ = context::make_fcontext(top(), stack_bytes - 2 * guard_bytes, [](context::transfer_t from) {
      auto* fiber = static_cast<Fiber*>(from.data);
      fiber->scheduler_ = from.fctx;
      fiber->body_();
    });
  }
  context_ = context::jump_fcontext(context_, this).fctx;
}

void Fiber::finish() {
  context_ = nullptr;
  is_taken.reset(stack_);
  lowest_that_may_be_free = std::min(lowest_that_may_be_free, stack_);
}

void Fiber::park() {
  if (context_ != nullptr) parked_.assign(static_cast<std::byte*>(context_), top());
}

void Fiber::unpark() {
  if (context_ == nullptr) return;
  std::ranges::copy(parked_, static_cast<std::byte*>(context_));
  is_taken.set(stack_);
}

void Fiber::vacate_all_stacks() {
  is_taken.reset();
  lowest_that_may_be_free = 0;
}

}  // namespace gpulab::sim
