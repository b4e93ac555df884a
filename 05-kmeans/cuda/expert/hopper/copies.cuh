// Copies that one thread starts for itself. The tensor memory accelerator cannot gather rows from a list, but these can.
#pragma once

#include "cuda/hopper/instructions.cuh"

namespace kmeans::cuda::hopper {

using gpulab::cuda::hopper::Barrier;
using gpulab::cuda::hopper::in_shared;

template <class T>
__device__ void start_copy(T* to, const T* from) {
  if constexpr (sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(in_shared(to)), "l"(from) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(in_shared(to)), "l"(from), "n"(sizeof(T))
                 : "memory");
  }
}

// It counts as this thread's arrival, once all the copies that it has started are done.
inline __device__ void arrive_after_copies(Barrier& barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(in_shared(&barrier)) : "memory");
}

}  // namespace kmeans::cuda::hopper
