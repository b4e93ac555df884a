// The product of `tensor-cores` with the instructions that only Hopper GPUs have, such as the H100. Only nvcc builds
// it.
#pragma once

#include <cuda_fp16.h>

#include "cuda/expert/product.cuh"

namespace kmeans::cuda::hopper {

// Its smallest tile has 128 centroids. For few, the other kernel keeps up with the memory.
constexpr bool pays(Shape shape) { return shape.k > 64 || shape.dims > 128; }

Product<__half> product(Shape shape, const Workspace& gpu);

}  // namespace kmeans::cuda::hopper
