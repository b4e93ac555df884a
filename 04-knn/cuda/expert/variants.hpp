// The expert variants that other variants hand over to.
#pragma once

#include "cuda/job.hpp"

namespace knn::cuda {

Plan several_queries(const Job& job, Workspace& gpu);
Plan warp_select(const Job& job, Workspace& gpu);
Plan exact_tiles(const Job& job, Workspace& gpu);
Plan tiled_product(const Job& job, Workspace& gpu);
Plan tensor_cores(const Job& job, Workspace& gpu);

}  // namespace knn::cuda
