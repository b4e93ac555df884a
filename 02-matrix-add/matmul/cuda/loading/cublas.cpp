// The three calls that cublas.cu makes, each passed on to the real cuBLAS, which is loaded at the first of them.
//
// If the program were linked to the library, it would not start on a machine without it, even to run the CPU's steps.
#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#include <dlfcn.h>

#include <string>

#include "harness/errors.hpp"

namespace {

template <class Function>
Function* real(const char* name) {
  const std::string file = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
  for (const char* folder : {MATMUL_TOOLKIT_LIBRARIES "/", ""}) {
    if (void* library = dlopen((folder + file).c_str(), RTLD_LAZY))
      return reinterpret_cast<Function*>(dlsym(library, name));
  }
  throw gpulab::Skip(file + " is not installed; it comes with the CUDA toolkit");
}

// In C++, cublasGemmEx is also the name of an older form.
using Gemm = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void*,
                            const void*, cudaDataType, int, const void*, cudaDataType, int, const void*, void*,
                            cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  static auto* const call = real<decltype(cublasCreate_v2)>(__func__);
  return call(handle);
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  static auto* const call = real<decltype(cublasDestroy_v2)>(__func__);
  return call(handle);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
                            const void* alpha, const void* a, cudaDataType a_type, int a_step, const void* b,
                            cudaDataType b_type, int b_step, const void* beta, void* c, cudaDataType c_type, int c_step,
                            cublasComputeType_t precision, cublasGemmAlgo_t algorithm) {
  static auto* const call = real<Gemm>(__func__);
  return call(handle, op_a, op_b, m, n, k, alpha, a, a_type, a_step, b, b_type, b_step, beta, c, c_type, c_step,
              precision, algorithm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif
