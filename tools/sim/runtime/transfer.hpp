// A copy or a fill: its checks, and its effect on what is known to be written.
#pragma once

#include "region.hpp"
#include "streams.hpp"

namespace gpulab::sim {

// One end of a transfer.
struct Operand {
  const void* address;
  std::size_t pitch = 0;  // the bytes from one row to the next, if there are several
  bool is_symbol = false;
};

struct Shape {
  std::size_t width;  // in bytes
  std::size_t rows = 1;
};

enum class Wait : bool { no, yes };

// Each rejects what CUDA would refuse, and what would overrun the host's memory. `wait` is what the call's name
// promises.
void copy(const Work& call, Operand to, Operand from, Shape shape, cudaMemcpyKind kind, cudaStream_t stream, Wait wait);
void fill(const Work& call, Operand to, int value, Shape shape, cudaStream_t stream, Wait wait);

}  // namespace gpulab::sim
