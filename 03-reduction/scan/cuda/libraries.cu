// The libraries' ways, for comparison. They share a file because their headers take twenty seconds to compile.
//
// CUB's scan is one pass with decoupled look-back. Thrust calls CUB's, and then waits for it to end.
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <cub/device/device_scan.cuh>
#include <stdexcept>

#include "job.hpp"

namespace scan::cuda {
namespace {

// Thrust would call cudaMalloc on every run. Allocation stays outside the clock for every variant, so it gets this.
struct Preallocated {
  using value_type = char;

  char* allocate(std::size_t bytes) const {
    if (bytes > capacity) throw std::length_error("Thrust asked for more scratch memory than was set aside");
    return memory;
  }
  void deallocate(char* /*pointer*/, std::size_t /*bytes*/) const {}

  char* memory;
  std::size_t capacity;
};

// With no scratch memory it does nothing but set `bytes` to what it needs.
cudaError_t scan_with_cub(const Job& job, void* scratch, std::size_t& bytes) {
  if (job.exclusive) return ::cub::DeviceScan::ExclusiveSum(scratch, bytes, job.values, job.sums, job.n);
  return ::cub::DeviceScan::InclusiveSum(scratch, bytes, job.values, job.sums, job.n);
}

std::size_t scratch_bytes_of_cub(const Job& job) {
  std::size_t bytes = 0;
  CUDA_CHECK(scan_with_cub(job, nullptr, bytes));
  return bytes;
}

}  // namespace

Plan thrust(const Job& job, Workspace& gpu) {
  const std::size_t capacity = 4 * scratch_bytes_of_cub(job);  // it may choose smaller tiles than CUB does by itself
  Preallocated allocator{gpu.scratch<char>(capacity), capacity};
  return {[=]() mutable {
    if (job.exclusive) {
      ::thrust::exclusive_scan(::thrust::cuda::par(allocator), job.values, job.values + job.n, job.sums);
    } else {
      ::thrust::inclusive_scan(::thrust::cuda::par(allocator), job.values, job.values + job.n, job.sums);
    }
  }};
}

Plan cub(const Job& job, Workspace& gpu) {
#if CUB_VERSION < 200800
  if (job.n > INT_MAX) throw gpulab::Skip("the scan of a CUB as old as this may count its elements in an int");
#endif
  std::size_t bytes = scratch_bytes_of_cub(job);
  void* scratch = gpu.scratch<char>(bytes);
  return {[=]() mutable { CUDA_CHECK(scan_with_cub(job, scratch, bytes)); }};
}

}  // namespace scan::cuda
