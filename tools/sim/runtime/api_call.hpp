// What every call of CUDA's runtime has in common: one at a time, a place in the source, and an error code.
#pragma once

#include <functional>
#include <mutex>

#include "cuda_runtime.h"
#include "findings.hpp"
#include "timeline.hpp"

namespace gpulab::sim {

struct Thread;

// Thrown inside a call, it becomes the error code. Its reason, if it has one, becomes a note.
struct Refusal {
  cudaError_t error;
  std::string why{};
};

inline void require(bool condition, cudaError_t error, const char* why) {
  if (!condition) throw Refusal{error, why};
}

// For a call that is a mistake whether or not the program checks its result.
[[noreturn]] void reject(Kind kind, const Work& call, const Explanation& explanation,
                         cudaError_t error = cudaErrorInvalidValue);

// Runs the body of the function that calls this. The Work that it gets has only a site and a name.
cudaError_t api_call(const std::function<void(const Work& call)>& body, const char* name = __builtin_FUNCTION(),
                     const void* return_address = __builtin_return_address(0));

// Guards all of the runtime's state against the program's other host threads.
std::unique_lock<std::recursive_mutex> lock_runtime();

// A kernel's fault shows at the next wait, and from then on every call returns it.
void note_fault(cudaError_t error);
bool has_faulted();
void surface_fault();
// After a mistake that kept some work from being done, unwritten memory is no news.
bool earlier_work_failed();
void forget_errors();

// It becomes a finding unless the program asks for the last error.
void note_failed_launch(const Site* site, const std::string& why);
void report_unchecked_launches();

// The calls that host code is in, kept by the hooks.
struct HostCalls {
  std::array<std::uintptr_t, 32> return_addresses;  // the innermost ones, in a ring
  unsigned depth;
};
[[gnu::tls_model("initial-exec")]] inline thread_local HostCalls host_calls{};

Site* host_site(const void* return_address);
// In host code or in a kernel.
Site* current_site(const void* return_address);
// For functions that only kernels may call. From the host, that ends the program.
Thread& running_thread(const void* return_address);

}  // namespace gpulab::sim
