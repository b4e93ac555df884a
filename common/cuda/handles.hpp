// Owners for CUDA's resources: each frees its resource when it goes out of scope, also when an exception is passing.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include "cuda/check.hpp"

namespace gpulab::cuda {

// A destructor cannot throw, and after a fault every call fails, so the result of freeing is ignored.
template <auto free_function>
struct FreeWith {
  template <class Handle>
  void operator()(Handle handle) const {
    free_function(handle);
  }
};

template <class Handle, auto free_function>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, FreeWith<free_function>>;

using DeviceMemory = Owner<void*, cudaFree>;
using PinnedMemory = Owner<void*, cudaFreeHost>;
using Stream = Owner<cudaStream_t, cudaStreamDestroy>;
using Event = Owner<cudaEvent_t, cudaEventDestroy>;
using Graph = Owner<cudaGraph_t, cudaGraphDestroy>;
using GraphExec = Owner<cudaGraphExec_t, cudaGraphExecDestroy>;

// Launches and allocations go to the current device. This makes another one current, until it goes out of scope.
class OnDevice {
 public:
  explicit OnDevice(int index) {
    CUDA_CHECK(cudaGetDevice(&before_));
    CUDA_CHECK(cudaSetDevice(index));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { cudaSetDevice(before_); }

 private:
  int before_ = 0;
};

inline DeviceMemory make_device_memory(std::size_t bytes) {
  void* memory = nullptr;
  CUDA_CHECK(cudaMalloc(&memory, bytes));
  return DeviceMemory(memory);
}

inline PinnedMemory make_pinned_memory(std::size_t bytes) {
  void* memory = nullptr;
  CUDA_CHECK(cudaMallocHost(&memory, bytes));
  return PinnedMemory(memory);
}

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreate(&stream));
  return Stream(stream);
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  CUDA_CHECK(cudaEventCreate(&event));
  return Event(event);
}

}  // namespace gpulab::cuda
