// The OpenMP watcher stands in for GCC's OpenMP library, and finds races in the same way on every run.
//
// A team's threads take turns, each running until its next barrier. Two accesses race if different threads make them
// between the same two barriers, one writes, they are not both atomic, and no lock was held for both.
#pragma once

#include <cstdint>

namespace gpulab::watcher {

inline constexpr unsigned most_threads = 16;

// Of the code that is running now.
struct Place {
  unsigned thread = 0;
  std::uint64_t phase = 0;  // counts the forks, barriers and joins so far
  std::uint64_t locks = 0;  // a bit for each that is held
};

Place current_place();

// Threads queue for a lock as they do for an atomic, so it is counted as one.
void count_atomic(const void* return_address);

}  // namespace gpulab::watcher
