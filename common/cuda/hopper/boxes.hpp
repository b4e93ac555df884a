// Describes a matrix to Hopper's tensor memory accelerator, for load_box() and store_box() in instructions.cuh.
#pragma once

#include <cudaTypedefs.h>

#include <stdexcept>
#include <string>

#include "cuda/check.hpp"

namespace gpulab::cuda::hopper {

// The function is the driver's. Asking the runtime for it lets the program start where there is no driver.
inline PFN_cuTensorMapEncodeTiled_v12000 find_encoder() {
  void* function = nullptr;
  CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault));
  return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(function);
}

// A box is 128 bytes wide. The matrix is of halves or of floats, and its rows start at multiples of 16 bytes.
template <class Number>
CUtensorMap in_boxes(const Number* matrix, unsigned rows, unsigned cols, unsigned box_rows) {
  static const auto encode = find_encoder();
  const cuuint64_t sizes[]{cols, rows};
  const cuuint64_t row_bytes = cols * sizeof(Number);
  const cuuint32_t box[]{128 / sizeof(Number), box_rows};
  const cuuint32_t every_element[]{1, 1};
  CUtensorMap map;
  const CUresult status =
      encode(&map, sizeof(Number) == 2 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16 : CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2,
             const_cast<Number*>(matrix), sizes, &row_bytes, box, every_element, CU_TENSOR_MAP_INTERLEAVE_NONE,
             CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) throw std::runtime_error("cuTensorMapEncodeTiled failed with " + std::to_string(status));
  return map;
}

}  // namespace gpulab::cuda::hopper
