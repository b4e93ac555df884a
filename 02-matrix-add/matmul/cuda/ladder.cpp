// The CUDA variants, in order. A new one is a new file in this folder and a line here.
#include "harness/ladder.hpp"
#include "job.hpp"

namespace matmul::cuda {

Plan tensor_cores(const HalfJob& job, Workspace& gpu);
Plan tensor_pipeline(const HalfJob& job, Workspace& gpu);
Plan cublas_in_float32(const Job& job, Workspace& gpu);
Plan cublas_in_half(const HalfJob& job, Workspace& gpu);

static Plan cublas(gpulab::Problem& any_problem, gpulab::Workspace& any_workspace) {
  auto& problem = static_cast<Problem&>(any_problem);
  auto& gpu = static_cast<Workspace&>(any_workspace);
  return problem.precision == Precision::half ? cublas_in_half({problem, gpu}, gpu)
                                              : cublas_in_float32({problem, gpu}, gpu);
}

static gpulab::Ladder steps() {
  using gpulab::make_variant;
  return {
      GPULAB_STEP(uncoalesced, "a thread for each cell, with x as the row"),
      GPULAB_STEP(coalesced, "the same, with x as the column"),
      GPULAB_STEP(shared_tiles, "a block keeps tiles of a and b in shared memory"),
      GPULAB_STEP(thread_columns, "a thread has a column of 16 cells"),
      GPULAB_STEP(thread_squares, "a thread has 8 by 8 cells"),
      GPULAB_STEP(wide_loads, "every load is of 16 bytes"),
      GPULAB_STEP(double_buffered, "the next tiles are fetched while these are multiplied").expert(),
      GPULAB_STEP(split_tiles, "idle multiprocessors take a part of a tile's sums").expert(),
      make_variant<Problem>("tensor_cores", "a warp multiplies 16 by 16 halves at once", tensor_cores).expert(),
      make_variant<Problem>("tensor_pipeline", "copies run ahead of the tensor cores", tensor_pipeline).expert(),
      gpulab::Variant{"cublas", "the library's product in the same precision, for comparison", cublas}.library(),
  };
}

}  // namespace matmul::cuda

gpulab::Ladder gpulab::cuda_ladder() { return matmul::cuda::steps(); }
