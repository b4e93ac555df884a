// Shuffles, votes and __syncwarp(). Each lane waits until all the live lanes in its mask have come.
#pragma once

#include "grid.hpp"

namespace gpulab::sim {

// Each returns whether it made any lane ready.
bool finish_warp_ops(Warp& warp);
// For __activemask() and printf, which wait for nobody in particular: the lanes that are earliest in the code go on.
bool let_first_lanes_go(Warp& warp);

// Call it when nothing in the block can run. Lanes that still wait for others then never meet them.
void break_warp_deadlock(Warp& warp);

// For a thread that holds an undefined value. With no bytes, it is passing something on that we cannot see.
void store_after_undefined_shuffle(Thread& thread, const Site* site, std::span<const std::byte> stored = {});

}  // namespace gpulab::sim
