// CUDA's side of expert/few_dims.hpp.
#pragma once

#include "cuda/job.hpp"
#include "expert/few_dims.hpp"

namespace kmeans::cuda {

// For a shape that has_few_dims(). `product` is the best of the product steps that this device has.
Plan pick_for_few_dims(const Job& job, Workspace& gpu, const Method& product, bool has_tensor_cores);

}  // namespace kmeans::cuda
