// Hopper's own instructions, each behind a name. NVIDIA's PTX manual describes them.
#pragma once

#include <cuda.h>

#include <cstdint>

namespace matmul::cuda::hopper {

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

// The tensor memory accelerator copies a whole box of a matrix for one thread's instruction. `matrix` gives the box's
// size. What lies past the matrix's edge is read as zeros, and is not written.
inline __device__ void load_box(void* to, const CUtensorMap& matrix, unsigned row, unsigned col, Barrier& arrival) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               :
               : "r"(in_shared(to)), "l"(&matrix), "r"(col), "r"(row), "r"(in_shared(&arrival))
               : "memory");
}

// The same, into both blocks of a cluster, for one read of the L2 cache.
inline __device__ void load_box_for_both(void* to, const CUtensorMap& matrix, unsigned row, unsigned col,
                                         Barrier& arrival) {
  constexpr std::uint16_t both = 0b11;
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3}], [%4], %5;"
      :
      : "r"(in_shared(to)), "l"(&matrix), "r"(col), "r"(row), "r"(in_shared(&arrival)), "h"(both)
      : "memory");
}

// Each thread that wrote a part of a box must call this before the box is stored.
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

// A warpgroup is four neighbouring warps. One can give registers up, for another to take.
template <int count>
__device__ void lower_registers_to() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count));
}
template <int count>
__device__ void raise_registers_to() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count));
}

// Tells the tensor cores where a tile lies in shared memory. Its rows have 128 bytes, and are swizzled as load_box()
// leaves them. A tile that is wider than that goes on in another box.
inline __device__ std::uint64_t describe(const void* tile, unsigned bytes_to_next_box = 16) {
  constexpr std::uint64_t bytes_to_eighth_row = 1024;
  constexpr std::uint64_t swizzle_of_128_bytes = 1;
  return (in_shared(tile) & 0x3FFFF) / 16 | std::uint64_t{bytes_to_next_box / 16} << 16 |
         bytes_to_eighth_row / 16 << 32 | swizzle_of_128_bytes << 62;
}

// A thread's share of a warpgroup's 64 by 256 cells.
using Sums = float[128];

#define MATMUL_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define MATMUL_16(i) MATMUL_4(i), MATMUL_4((i) + 4), MATMUL_4((i) + 8), MATMUL_4((i) + 12)
#define MATMUL_64(i) MATMUL_16(i), MATMUL_16((i) + 16), MATMUL_16((i) + 32), MATMUL_16((i) + 48)

inline __device__ void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// A warpgroup starts to multiply 64 by 16 halves of a with 16 by 256 of b, straight from shared memory.
inline __device__ void start_product(Sums& sums, std::uint64_t a, std::uint64_t b, bool adds_to_sums) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.b32 adds, %130, 0; wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, "
      "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "
      "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "
      "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, "
      "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
      "}, %128, %129, adds, 1, 1, 0, 1; }"  // both signs are plus, and b is stored with its columns side by side
      : MATMUL_64(0), MATMUL_64(64)
      : "l"(a), "l"(b), "r"(static_cast<unsigned>(adds_to_sums)));
}

// Ends a batch of products, and waits for the batch before it.
inline __device__ void end_products() {
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

inline __device__ void wait_for_products(Sums& sums) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  asm volatile("" : MATMUL_64(0), MATMUL_64(64)::"memory");  // keeps the compiler from reading them before the wait
}

#undef MATMUL_4
#undef MATMUL_16
#undef MATMUL_64

}  // namespace matmul::cuda::hopper
