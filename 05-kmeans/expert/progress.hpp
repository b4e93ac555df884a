// The loop of lloyd.hpp, for a device that decides by itself when to stop.
//
// The host queues a batch of iterations without looking. Those that come after the run's end return at once.
#pragma once

#include "lloyd.hpp"

namespace kmeans {

// All zero at the start. Blocks cannot wait for each other, so no kernel reads a field that it also writes.
struct Progress {
  // Written by the kernel that assigns.
  std::uint32_t assignments;
  std::uint32_t last_change;  // the latest assignment that changed a label

  // Written by the kernel that moves the centroids.
  std::uint32_t updates;
  std::uint32_t iterations;  // 0 until the run has ended
};

// After the last update comes one more assignment, for the labels.
constexpr bool has_ended(const Progress& progress, Stopping stopping) {
  const bool has_converged = progress.assignments > 1 && progress.last_change < progress.assignments;
  return progress.assignments > stopping.limit || (has_converged && !stopping.is_exact);
}

// A long batch spares the host's round trips, but its tail is wasted. Where the end is known, there need be no tail.
constexpr std::uint32_t batch_size(Stopping stopping) {
  const std::uint32_t longest = stopping.is_exact ? 32 : 8;
  const std::uint32_t assignments = stopping.limit + 1;
  const std::uint32_t batches = (assignments + longest - 1) / longest;
  return (assignments + batches - 1) / batches;
}

// From a good start, clear clusters settle in two or three iterations. So where the end is not known, this comes first.
inline constexpr std::uint32_t short_batch = 3;

}  // namespace kmeans
