// The tensor cores' instruction, which a whole warp must reach together. It needs compute capability 7.5.
#pragma once

#include <cuda_runtime.h>

#include "cuda/workspace.hpp"

namespace gpulab::cuda {

// Adds to `sums` the dot products of 16 rows with 8 others, over 16 coordinates in half precision. The rows come in
// pieces of 8, and lanes 4r to 4r + 3 each hold four halves of a piece's row r.
//
// Lane 4r + c gets the sums of others 2c and 2c + 1: with row r of the upper piece, and then of the lower.
// The instruction takes that lane's halves for coordinates 2c, 2c + 1, 2c + 8 and 2c + 9. Any four will do if all three
// pieces agree, since a dot product does not mind the order.
inline __device__ void multiply_add([[maybe_unused]] float (&sums)[4], [[maybe_unused]] uint2 upper,
                                    [[maybe_unused]] uint2 lower, [[maybe_unused]] uint2 others) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(others.x), "r"(others.y));
#elif __CUDA_ARCH__ >= 750
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%6,%7}, {%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(others.x), "r"(others.y));
#endif
}

// Throws Skip if `kernel` was compiled for an older GPU, where multiply_add() does nothing, whichever GPU runs it.
template <class Kernel>
void require_tensor_cores(Kernel kernel, Workspace& gpu) {
  // The simulator compiles for the GPU that it imitates, and would remark that its answer to this call is a guess.
  cudaFuncAttributes compiled{};
  compiled.ptxVersion = 10 * gpu.properties().major + gpu.properties().minor;
  if (!gpu.has_estimated_clocks()) CUDA_CHECK(cudaFuncGetAttributes(&compiled, kernel));
  if (compiled.ptxVersion < 75) throw Skip("it needs a GPU, and a build, of compute capability 7.5 or later");
  if (gpu.has_estimated_clocks()) return;  // an estimate has no share of a limit
  gpu.note("its share is of the float32 limit, which tensor cores can pass");
}

}  // namespace gpulab::cuda
