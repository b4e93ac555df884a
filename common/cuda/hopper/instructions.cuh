// Hopper's own instructions for copies and barriers, each behind a name. NVIDIA's PTX manual describes them.
// Only the files in a lesson's cuda/expert/hopper/ are built for them.
#pragma once

#include <cuda.h>

#include <cstdint>

namespace gpulab::cuda::hopper {

inline __device__ unsigned in_shared(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// A cluster is a few blocks that run side by side, and can reach each other's shared memory. This is its barrier.
inline __device__ void sync_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

// A barrier in shared memory at which arriving and waiting are separate. It opens when enough threads, and enough bytes
// from copies, have arrived, and then starts its next round.
class Barrier {
 public:
  __device__ void set_up(unsigned arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1; fence.mbarrier_init.release.cluster;" ::"r"(in_shared(this)),
                 "r"(arrivals)
                 : "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(in_shared(this)) : "memory");
  }

  __device__ void arrive_and_expect(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(in_shared(this)), "r"(bytes)
                 : "memory");
  }

  // At this barrier's twin in that block of the cluster.
  __device__ void arrive_in(unsigned block) {
    asm volatile(
        "{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [twin]; }"
        :
        : "r"(in_shared(this)), "r"(block)
        : "memory");
  }

  // Until that round has ended. A barrier knows only whether a round is even or odd, so round -1 has ended at the
  // start.
  __device__ void wait_for(unsigned round) {
    // NOLINTNEXTLINE(bugprone-infinite-loop): it does not see that the instruction sets has_ended
    for (unsigned has_ended = 0; has_ended == 0;) {
      asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                   : "=r"(has_ended)
                   : "r"(in_shared(this)), "r"(round % 2)
                   : "memory");
    }
  }

 private:
  [[maybe_unused]] std::uint64_t state_;
};

// The tensor memory accelerator copies many bytes for one thread's instruction. All three are multiples of 16.
inline __device__ void load_bytes(void* to, const void* from, unsigned bytes, Barrier& arrival) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               :
               : "r"(in_shared(to)), "l"(from), "r"(bytes), "r"(in_shared(&arrival))
               : "memory");
}

// It can also copy a box of a matrix, whose size in_boxes() has set. What lies past the matrix's edge is read as zeros,
// and is not written.
inline __device__ void load_box(void* to, const CUtensorMap& matrix, unsigned row, unsigned col, Barrier& arrival) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               :
               : "r"(in_shared(to)), "l"(&matrix), "r"(col), "r"(row), "r"(in_shared(&arrival))
               : "memory");
}

inline constexpr std::uint16_t both_blocks = 0b11;

// The same, into both blocks of a cluster, for one read of the L2 cache.
inline __device__ void load_box_for_both(void* to, const CUtensorMap& matrix, unsigned row, unsigned col,
                                         Barrier& arrival) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3}], [%4], %5;"
      :
      : "r"(in_shared(to)), "l"(&matrix), "r"(col), "r"(row), "r"(in_shared(&arrival)), "h"(both_blocks)
      : "memory");
}

// Each thread that wrote a part of a box must call this before the box is stored, or multiplied.
inline __device__ void show_writes_to_copies() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

inline __device__ void store_box(const CUtensorMap& matrix, unsigned row, unsigned col, const void* from) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3]; cp.async.bulk.commit_group;"
               :
               : "l"(&matrix), "r"(col), "r"(row), "r"(in_shared(from))
               : "memory");
}

// Until all but the latest of this thread's stores have read their boxes.
template <int latest>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(latest) : "memory");
}

// A warpgroup is four neighbouring warps.
inline constexpr unsigned warpgroup = 128;

// One warpgroup can give registers up, for another to take.
template <int count>
__device__ void lower_registers_to() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count));
}
template <int count>
__device__ void raise_registers_to() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count));
}

}  // namespace gpulab::cuda::hopper
