#include "report.hpp"

#include "cuda/device.hpp"

namespace devices {
namespace {

void describe(unsigned index) {
  cudaDeviceProp gpu{};
  CUDA_CHECK(cudaGetDeviceProperties(&gpu, static_cast<int>(index)));
  fmt::print("\nCUDA device {}: {}\n", index, gpu.name);
  print_fact("compute capability", fmt::format("{}.{}", gpu.major, gpu.minor));
  print_bytes("memory", gpu.totalGlobalMem);
  print_bytes("L2 cache", static_cast<std::size_t>(gpu.l2CacheSize));

  // A block runs on one multiprocessor, which holds several blocks at a time and runs them a warp at a time.
  print_fact("multiprocessors", gpu.multiProcessorCount);
  print_fact("threads a multiprocessor", gpu.maxThreadsPerMultiProcessor);
  print_fact("threads a warp", gpu.warpSize);

  // A launch that goes over any of these is refused.
  print_fact("threads a block", gpu.maxThreadsPerBlock);
  print_fact("blocks a grid",
             fmt::format("{} by {} by {}", gpu.maxGridSize[0], gpu.maxGridSize[1], gpu.maxGridSize[2]));
  print_bytes("shared memory a block", gpu.sharedMemPerBlock);
  print_fact("registers a block", gpu.regsPerBlock);
}

}  // namespace

void report_cuda() {
  const unsigned count = gpulab::cuda::count_devices();
  for (unsigned index = 0; index < count; ++index) {
    describe(index);
    try {
      gpulab::cuda::Device device(index);
      print_limits(device);
    } catch (const std::exception& error) {
      print_fact("does not work", error.what());  // the next one still may
    }
  }
}

}  // namespace devices
