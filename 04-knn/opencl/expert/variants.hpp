// The expert variants that other variants hand over to.
#pragma once

#include "opencl/job.hpp"

namespace knn::opencl {

Plan any_shape(const Job& job, Workspace& gpu);
Plan several_queries(const Job& job, Workspace& gpu);
Plan exact_tiles(const Job& job, Workspace& gpu);
Plan tiled_product(const Job& job, Workspace& gpu);

}  // namespace knn::opencl
