// A launch whose blocks may wait for each other, for device-loop and run-ahead.
//
// That is safe only if all of them are on the device at once: a block that waits for one which cannot start until it
// has ended would wait for ever. A cooperative launch promises that, and is refused if the grid is too large.
#pragma once

#include <cooperative_groups.h>

#include <algorithm>

#include "cuda/job.hpp"

namespace bfs::cuda {

template <class... Parameters>
class CooperativeKernel {
 public:
  // It gets `wanted_blocks`, or as many as fit.
  CooperativeKernel(const Workspace& gpu, void (*kernel)(Parameters...), std::size_t wanted_blocks, unsigned threads)
      : kernel_(kernel), threads_(threads) {
    if (gpu.properties().cooperativeLaunch == 0) throw gpulab::Skip("this device has no cooperative launches");
    int per_multiprocessor = 0;
    CUDA_CHECK(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, kernel, static_cast<int>(threads), 0));
    const int room = per_multiprocessor * gpu.properties().multiProcessorCount;
    blocks_ = static_cast<unsigned>(std::min(wanted_blocks, static_cast<std::size_t>(room)));
  }

  unsigned blocks() const { return blocks_; }

  void operator()(Parameters... arguments) const {
    void* addresses[] = {static_cast<void*>(&arguments)...};
    // CUDA 12.0 does not take a kernel's address without the cast.
    CUDA_CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel_), blocks_, threads_, addresses));
  }

 private:
  void (*kernel_)(Parameters...);
  unsigned blocks_ = 0;
  unsigned threads_;
};

}  // namespace bfs::cuda
