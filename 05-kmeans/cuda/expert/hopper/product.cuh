// The product of `tensor-cores` with the instructions of Hopper GPUs, such as the H100. Only nvcc builds it.
#pragma once

#include <cuda_fp16.h>

#include "cuda/expert/product.cuh"

namespace kmeans::cuda::hopper {

// For few and short centroids the other kernel is as fast, since judging the points is then most of the work.
constexpr bool pays(Shape shape) { return shape.dims > 96 || shape.k > (shape.dims > 32 ? 96 : 192); }

Product<__half> product(Shape shape, const Workspace& gpu);

}  // namespace kmeans::cuda::hopper
