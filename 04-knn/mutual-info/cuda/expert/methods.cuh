// The expert steps, for `auto` to call. They can share one batch, since only one of them runs at a time.
#pragma once

#include "cuda/job.hpp"
#include "expert/batch.hpp"

namespace mutual_info::cuda {

inline Batch first_batch(const Estimator& estimator, Workspace& gpu) {
  return allocate_batch(estimator, affordable_chunks(estimator), gpu_list_places(estimator), gpu);
}

// Each allocates what else it needs, or throws Skip.
gpulab::Action plan_brute_force(const Job& job, const Batch& first, Workspace& gpu);
gpulab::Action plan_sorted(const Job& job, const Batch& first, Workspace& gpu);
gpulab::Action plan_tree(const Job& job, const Batch& first, Workspace& gpu);

}  // namespace mutual_info::cuda
