// A block's threads share one register file, so a kernel that needs many registers cannot run in the largest blocks.
#pragma once

#include <string>

#include "cuda/workspace.hpp"

namespace knn::cuda {

// --block-size, or else `preferred`. Throws Skip if this kernel cannot run in such blocks.
template <class Kernel>
unsigned block_size_for(Kernel kernel, gpulab::cuda::Workspace& gpu, unsigned preferred) {
  const unsigned threads = gpu.block_size(preferred);
  if (threads <= 256) return threads;  // a block has 65,536 registers, and a thread at most 255
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, kernel));
  if (static_cast<int>(threads) <= attributes.maxThreadsPerBlock) return threads;
  throw gpulab::Skip("with " + std::to_string(attributes.numRegs) + " registers a thread, its blocks hold at most " +
                     std::to_string(attributes.maxThreadsPerBlock) + " threads");
}

}  // namespace knn::cuda
