// Runs a CUDA exercise's function on one input, in the simulator or on a GPU.
#pragma once

#include "case_files.hpp"

#if __has_include(<gpulab_sim/labels.hpp>)
#include <gpulab_sim/labels.hpp>
#else
namespace gpulab::sim {
inline void label_allocation(const void*, const char*) {}
}  // namespace gpulab::sim
#endif

namespace gpulab::driver {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) give_up(cudaGetErrorString(status));
}

inline void copy(const Arguments& arguments, void** pointers, cudaMemcpyKind direction) {
  for (int i = 0; i < arguments.count; ++i) {
    const Argument& argument = arguments.all[i];
    if (direction == cudaMemcpyHostToDevice && argument.role != Role::value)
      check(cudaMemcpy(pointers[i], argument.data, argument.bytes, direction));
    if (direction == cudaMemcpyDeviceToHost && argument.role == Role::output)
      check(cudaMemcpy(argument.data, pointers[i], argument.bytes, direction));
  }
}

// Each run starts from the same arrays, and from a cache that holds none of them.
inline void time_runs(const Arguments& arguments, void** pointers, Entry entry) {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  const std::size_t flush_bytes = 2 * static_cast<std::size_t>(device.l2CacheSize);
  void* flush = nullptr;
  check(cudaMalloc(&flush, flush_bytes));
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  for (int run = 0; run <= timed_runs; ++run) {
    copy(arguments, pointers, cudaMemcpyHostToDevice);
    check(cudaMemsetAsync(flush, run, flush_bytes));
    check(cudaEventRecord(start));
    entry(pointers);
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float ms = 0;
    check(cudaEventElapsedTime(&ms, start, stop));
    if (run > 0) note_time(ms);  // the first is a warm-up
  }
}

inline int run(Entry entry, bool is_timed) {
  const Arguments arguments;
  void* pointers[most_arguments]{};
  for (int i = 0; i < arguments.count; ++i) {
    const Argument& argument = arguments.all[i];
    pointers[i] = argument.data;
    if (argument.role == Role::value) continue;
    // A GPU that is full or absent is no mistake of the student's.
    if (const cudaError_t status = cudaMalloc(&pointers[i], argument.bytes); status != cudaSuccess) {
      note("unavailable", cudaGetErrorString(status));
      return 1;
    }
    sim::label_allocation(pointers[i], argument.name);
  }

  if (is_timed) time_runs(arguments, pointers, entry);
  copy(arguments, pointers, cudaMemcpyHostToDevice);
  entry(pointers);
  // After a launch that was refused, the outputs still show what the others did.
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) note("error", cudaGetErrorString(status));
  check(cudaDeviceSynchronize());
  copy(arguments, pointers, cudaMemcpyDeviceToHost);
  arguments.write_answer();
  return 0;
}

}  // namespace gpulab::driver
