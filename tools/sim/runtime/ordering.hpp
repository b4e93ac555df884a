// Happens-before: which accesses CUDA guarantees to be finished and visible when a thread makes its own.
//
// Its own come first; then those before a barrier that both threads passed; then those of launches that this one waited
// for; and last those that were handed over by a fence and an atomic.
#pragma once

#include "grid.hpp"

namespace gpulab::sim {

// The least that it would take to order an access before a thread's.
enum class Distance : std::uint8_t { ordered, warp, block, launch, stream };

Distance distance_within_block(const Access& access, const Thread& thread);

// By barriers and streams alone, which is quick.
inline Distance distance_of(const Access& access, const Thread& thread) {
  if (access.time < grid->launch.work.time) {
    const bool is_finished =
        grid->follows_all_launches || access.time == 0 || grid->finished_before.covers(launch_at(access.time).work);
    return is_finished ? Distance::ordered : Distance::stream;
  }
  if (access.thread == thread.id || access.time < grid->last_barrier) return Distance::ordered;
  const std::uint32_t rank = access.thread - thread.block->threads[0].id;
  return rank < thread.block->threads.size() ? distance_within_block(access, thread) : Distance::launch;
}

// For an access of this launch that distance_of() could not order.
bool was_handed_over(const Access& access, const void* address, const Thread& thread);

void fence(Thread& thread, Scope scope);
// An atomic write passes on all that was before the thread's last fence, and an atomic read picks it up.
void release_through(const void* word, Space space, const Thread& thread);
void acquire_through(const void* word, Space space, Thread& thread);

void order_block(Block& block);
void order_lanes(Warp& warp, unsigned lanes);

}  // namespace gpulab::sim
