// The library's way, for comparison.
//
// cuBLAS stores a matrix column by column, so it takes each of ours for its transpose. The transpose of a times b is
// the transpose of b times that of a. So we pass b first, and the answer comes out row by row.
#include <memory>

#include "job.hpp"

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

namespace matmul::cuda {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error("cuBLAS failed with status " + std::to_string(status));
}

template <class AnyJob>
Plan multiply(const AnyJob& job, cudaDataType type_of_input) {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  const std::shared_ptr<void> owner(handle, [handle](void*) { cublasDestroy(handle); });
  return {[job, type_of_input, handle, owner] {
    const auto rows = static_cast<int>(job.rows);
    const auto inner = static_cast<int>(job.inner);
    const auto cols = static_cast<int>(job.cols);
    const float alpha = 1;  // it works out alpha * (a times b) + beta * c
    const float beta = 0;
    check(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, cols, rows, inner, &alpha, job.b, type_of_input, cols, job.a,
                       type_of_input, inner, &beta, job.c, CUDA_R_32F, cols, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  }};
}

}  // namespace

Plan cublas_in_float32(const Job& job, Workspace& /*gpu*/) { return multiply(job, CUDA_R_32F); }
Plan cublas_in_half(const HalfJob& job, Workspace& /*gpu*/) { return multiply(job, CUDA_R_16F); }

}  // namespace matmul::cuda
#else
namespace matmul::cuda {

Plan cublas_in_float32(const Job& /*job*/, Workspace& /*gpu*/) { throw gpulab::Skip("this build has no cuBLAS"); }
Plan cublas_in_half(const HalfJob& /*job*/, Workspace& /*gpu*/) { throw gpulab::Skip("this build has no cuBLAS"); }

}  // namespace matmul::cuda
#endif
