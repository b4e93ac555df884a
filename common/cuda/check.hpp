// CUDA calls return an error code that is easy to ignore. CUDA_CHECK turns it into an exception that names the call.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

#define CUDA_CHECK(call) gpulab::cuda::check((call), #call, __FILE__, __LINE__)

namespace gpulab::cuda {

inline void check(cudaError_t status, const char* call, const std::string& path, int line) {
  if (status == cudaSuccess) return;
  const std::string file = path.substr(path.find_last_of('/') + 1);
  throw std::runtime_error(std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + "), from " +
                           call + " at " + file + ":" + std::to_string(line));
}

}  // namespace gpulab::cuda
