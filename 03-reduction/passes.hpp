// Blocks cannot wait for each other within a launch. So each block reduces its own tile to one partial result, and the
// next launch reduces those, until a single block is left. This plans those passes, for CUDA and OpenCL alike.
#pragma once

#include <bit>
#include <cstddef>
#include <string>
#include <vector>

#include "harness/errors.hpp"
#include "harness/workspace.hpp"

namespace reduction {

// The arrays are device pointers in CUDA, and buffers in OpenCL.
template <class Input, class Output>
struct Pass {
  Input input;
  std::size_t n;
  Output partials;  // one for each block; in the last pass, the answer
  std::size_t blocks;
};

template <class Job, class Workspace>
auto plan_passes(const Job& job, Workspace& gpu, std::size_t elements_per_block) {
  std::vector<Pass<decltype(job.values), decltype(job.answer)>> passes;
  auto input = job.values;
  std::size_t n = job.n;
  do {
    const std::size_t blocks = gpulab::divide_up(n, elements_per_block);
    const auto partials = blocks == 1 ? job.answer : gpu.template scratch<float>(blocks);
    passes.push_back({input, n, partials, blocks});
    input = partials;
    n = blocks;
  } while (n > 1);
  return passes;
}

// A tree halves its block until one thread is left.
inline unsigned require_power_of_two(unsigned block_size) {
  if (block_size >= 2 && std::has_single_bit(block_size)) return block_size;
  throw gpulab::Skip("its block size must be a power of two from 2 up, not " + std::to_string(block_size));
}

}  // namespace reduction
