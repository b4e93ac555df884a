// __syncthreads() and the grid's barrier: letting the threads through, and noticing those that did not come.
#pragma once

#include "grid.hpp"

namespace gpulab::sim {

// Call each when none of the threads can run.
void pass_block_barrier(Block& block);
void pass_grid_barrier(const std::deque<std::unique_ptr<Block>>& blocks);

// Makes the running thread wait, and returns what the others left in its `meeting.result`.
std::uint64_t meet(State state, Meeting meeting, const void* return_address);

}  // namespace gpulab::sim
