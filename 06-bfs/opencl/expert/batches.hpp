// The host's loop for device-loop, run-ahead and auto, whose launches do nothing once the search has ended.
#pragma once

#include <algorithm>

#include "opencl/job.hpp"

namespace bfs::opencl {

// Calls `launch(step)` for step 0, 1, 2 and so on, and only now and then waits to ask `has_ended(steps so far)`. The
// first batch is about enough for a social graph. A deep one gets longer ones.
template <class Launch, class HasEnded>
void launch_in_batches(const Launch& launch, const HasEnded& has_ended) {
  constexpr cl_uint first_batch = 10;
  constexpr cl_uint longest_batch = 64;
  cl_uint step = 0;
  do {
    for (const cl_uint end = step + std::clamp(step, first_batch, longest_batch); step < end; ++step) launch(step);
  } while (!has_ended(step));
}

}  // namespace bfs::opencl
