// Launches tuned_brute_force.cl.
#include "opencl/expert/methods.hpp"

namespace mutual_info::opencl {

gpulab::Action plan_brute_force(const Job& job, const BufferBatch& first, Workspace& gpu) {
  const std::string options = options_for(job.estimator);
  const Kernel pair_rows = gpu.kernel("tuned_brute_force.cl", "pair_rows", options);
  const Kernel add_terms = gpu.kernel("tuned_brute_force.cl", "add_terms", options);
  const std::size_t items = gpu.group_size(128);
  return [=] {
    for_each_batch(job.estimator, first, [&](const BufferBatch& batch) {
      launch(job, pair_rows, items, batch);
      launch(job, add_terms, items, batch);
    });
  };
}

Plan tuned_brute_force(const Job& job, Workspace& gpu) {
  return {plan_brute_force(job, BufferBatch(job.estimator, gpu), gpu)};
}

}  // namespace mutual_info::opencl
