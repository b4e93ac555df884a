// Finds races: two accesses to the same bytes, at least one a write and not both atomic, with neither before the other.
#pragma once

#include "grid.hpp"

namespace gpulab::sim {

// Checks an access that lies within its region, and leaves it there as a witness.
void check_for_races(Thread& thread, const Site* site, Action action, Region& region, std::size_t offset,
                     std::size_t bytes);
// An atomic of block scope is not atomic to other blocks.
void check_block_scope(const Thread& thread, const Site* site, Region& region, std::size_t offset, std::size_t bytes);

// Asks for a look at the value that the store which is about to happen leaves.
PendingStore& watch_store(const Site* site, Region& region, std::size_t offset, std::size_t bytes);
void judge_pending_store(Thread& thread);

// Call it before anything else can change memory.
inline void settle_pending_store(Thread& thread) {
  if (grid->pending_store.site != nullptr) judge_pending_store(thread);
}

}  // namespace gpulab::sim
