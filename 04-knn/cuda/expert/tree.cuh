// tree.cu's search, for `auto` to call.
#pragma once

#include "cuda/job.hpp"

namespace knn::cuda {

// Allocates now, and returns what builds the tree and searches it. Throws Skip for too many dimensions or bytes.
gpulab::Action plan_tree_search(const Job& job, Workspace& gpu);

}  // namespace knn::cuda
