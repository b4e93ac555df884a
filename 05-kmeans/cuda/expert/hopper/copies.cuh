// Copies that one thread starts for itself. The tensor memory accelerator cannot gather rows from a list, but these can.
#pragma once

#include "cuda/hopper/instructions.cuh"

namespace kmeans::cuda::hopper {

using gpulab::cuda::hopper::Barrier;
using gpulab::cuda::hopper::in_shared;

// For 4 or 8 bytes.
template <class T>
__device__ void start_copy(T* to, const T* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(in_shared(to)), "l"(from), "n"(sizeof(T)) : "memory");
}

// For 16 bytes, to the place in shared memory that in_shared() gave. The address is worked out here, or the compiler
// would keep every row's offset in two registers.
inline __device__ void start_copy_from_row(unsigned to, const void* in_first_row, unsigned row, unsigned row_bytes) {
  asm volatile("{ .reg .b64 from; mad.wide.u32 from, %2, %3, %1; cp.async.cg.shared.global [%0], [from], 16; }"
               :
               : "r"(to), "l"(in_first_row), "r"(row), "r"(row_bytes)
               : "memory");
}

// It counts as this thread's arrival, once all the copies that it has started are done.
inline __device__ void arrive_after_copies(Barrier& barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(in_shared(&barrier)) : "memory");
}

inline __device__ void wait_for_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

}  // namespace kmeans::cuda::hopper
