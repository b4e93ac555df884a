// The product of halves with the instructions that only Hopper GPUs have, such as the H100. Only nvcc builds it.
#pragma once

#include <cuda_fp16.h>

#include "cuda/expert/operands.hpp"

namespace matmul::cuda::hopper {

class Launcher {
 public:
  Launcher();

  // The rows of a and b must start at multiples of 16 bytes.
  void operator()(const Operands<__half>& in) const;

 private:
  unsigned most_clusters_ = 0;  // that the GPU holds at one time
};

}  // namespace matmul::cuda::hopper
