// The expert steps, for `auto` to call. They can share one batch, since only one of them runs at a time.
#pragma once

#include "opencl/expert/launch.hpp"

namespace mutual_info::opencl {

// Each allocates what else it needs, or throws Skip.
gpulab::Action plan_brute_force(const Job& job, const BufferBatch& first, Workspace& gpu);
gpulab::Action plan_sorted(const Job& job, const BufferBatch& first, Workspace& gpu);
gpulab::Action plan_tree(const Job& job, const BufferBatch& first, Workspace& gpu);

}  // namespace mutual_info::opencl
