// wgmma, with which a whole warpgroup starts a product on Hopper's tensor cores, and goes on with other work meanwhile.
#pragma once

#include <cstdint>

#include "cuda/hopper/instructions.cuh"

namespace gpulab::cuda::hopper {

// Tells the tensor cores where a tile lies in shared memory. Its rows have 128 bytes, and are swizzled as load_box()
// leaves them. A tile that is wider than that goes on in another box.
inline __device__ std::uint64_t describe(const void* tile, unsigned bytes_to_next_box = 16) {
  constexpr std::uint64_t bytes_to_eighth_row = 1024;
  constexpr std::uint64_t swizzle_of_128_bytes = 1;
  return (in_shared(tile) & 0x3FFFF) / 16 | std::uint64_t{bytes_to_next_box / 16} << 16 |
         bytes_to_eighth_row / 16 << 32 | swizzle_of_128_bytes << 62;
}

// The same for 16 columns with no swizzle: 8 rows of the first 8 columns, those rows of the other 8, and so on down.
inline __device__ std::uint64_t describe_unswizzled(const void* tile) {
  constexpr std::uint64_t bytes_to_eighth_column = 128;
  constexpr std::uint64_t bytes_to_eighth_row = 256;
  return (in_shared(tile) & 0x3FFFF) / 16 | bytes_to_eighth_column / 16 << 16 | bytes_to_eighth_row / 16 << 32;
}

// The description of a like tile that lies so many bytes further on.
inline __device__ std::uint64_t further_on(std::uint64_t description, unsigned bytes) {
  return description >> 32 << 32 | (static_cast<unsigned>(description) + bytes / 16);
}

// What lies side by side in b: the 16 terms of one sum, as in a, or one term of neighbouring sums.
enum class SideBySide : std::uint8_t { terms, columns };

#define GPULAB_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define GPULAB_16(i) GPULAB_4(i), GPULAB_4((i) + 4), GPULAB_4((i) + 8), GPULAB_4((i) + 12)
#define GPULAB_64(i) GPULAB_16(i), GPULAB_16((i) + 16), GPULAB_16((i) + 32), GPULAB_16((i) + 48)
#define GPULAB_FIRST_64                                                              \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "           \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define GPULAB_SECOND_64                                                                         \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "             \
  "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "             \
  "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
  "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"

inline __device__ void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// A warpgroup starts to multiply 64 by 16 halves of a with 16 by 256 of b, straight from shared memory. Its warp w gets
// rows 16w to 16w + 15. Lane 4r + c gets, in sums 4j to 4j + 3, columns 8j + 2c and 8j + 2c + 1 of the warp's row r,
// and then of its row r + 8.
template <SideBySide in_b = SideBySide::terms>
__device__ void start_product(float (&sums)[128], std::uint64_t a, std::uint64_t b, bool adds_to_sums) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.b32 adds, %130, 0; wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 "
      "{" GPULAB_FIRST_64 ", " GPULAB_SECOND_64 "}, %128, %129, adds, 1, 1, 0, %131; }"  // both signs are plus
      : GPULAB_64(0), GPULAB_64(64)
      : "l"(a), "l"(b), "r"(static_cast<unsigned>(adds_to_sums)), "n"(static_cast<int>(in_b)));
}

// The same for 128 columns.
template <SideBySide in_b = SideBySide::terms>
__device__ void start_product(float (&sums)[64], std::uint64_t a, std::uint64_t b, bool adds_to_sums) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.b32 adds, %66, 0; wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
      "{" GPULAB_FIRST_64 "}, %64, %65, adds, 1, 1, 0, %67; }"
      : GPULAB_64(0)
      : "l"(a), "l"(b), "r"(static_cast<unsigned>(adds_to_sums)), "n"(static_cast<int>(in_b)));
}

// For a b whose rows have only 16 bytes, and lie one after the other. Terms 8 to 15 then repeat the first eight.
inline __device__ std::uint64_t describe_short_rows(const void* rows) {
  constexpr std::uint64_t bytes_to_eighth_row = 128;
  return (in_shared(rows) & 0x3FFFF) / 16 | bytes_to_eighth_row / 16 << 32;
}

// Starts to set the sums to a product of bfloat16s over eight terms. Lane 4r + c holds terms 2c and 2c + 1 of its
// warp's rows r and r + 8 of a.
inline __device__ void start_short_product(float (&sums)[128], const unsigned (&a)[2], std::uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {" GPULAB_FIRST_64 ", " GPULAB_SECOND_64
               "}, {%128, %129, %130, %130}, %131, 0, 1, 1, 0;"
               : GPULAB_64(0), GPULAB_64(64)
               : "r"(a[0]), "r"(a[1]), "r"(0), "l"(b));
}

inline __device__ void start_short_product(float (&sums)[64], const unsigned (&a)[2], std::uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" GPULAB_FIRST_64
               "}, {%64, %65, %66, %66}, %67, 0, 1, 1, 0;"
               : GPULAB_64(0)
               : "r"(a[0]), "r"(a[1]), "r"(0), "l"(b));
}

// Ends a batch of products.
inline __device__ void end_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Until all but the latest batches are done.
template <int latest>
__device__ void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(latest) : "memory");
}

// The same, before the sums of a batch that is then done are read. It keeps the compiler from reading them earlier.
template <int latest, unsigned count>
__device__ void wait_for_sums(float (&sums)[count]) {
  wait_for_products<latest>();
#pragma unroll
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

#undef GPULAB_4
#undef GPULAB_16
#undef GPULAB_64
#undef GPULAB_FIRST_64
#undef GPULAB_SECOND_64

}  // namespace gpulab::cuda::hopper
