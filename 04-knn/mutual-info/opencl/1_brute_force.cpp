// Launches 1_brute_force.cl.
#include "job.hpp"

namespace mutual_info::opencl {

Plan brute_force(const Job& job, Workspace& gpu) {
  const Kernel pair_rows = gpu.kernel("1_brute_force.cl", "pair_rows", job.options);
  const Kernel add_terms = gpu.kernel("1_brute_force.cl", "add_terms", job.options);
  const BufferBatch first(job.estimator, gpu);
  const std::size_t items = gpu.group_size(128);
  return {[=] {
    for_each_batch(job.estimator, first, [&](const BufferBatch& batch) {
      job.launch(pair_rows, items, batch);
      job.launch(add_terms, items, batch);
    });
  }};
}

}  // namespace mutual_info::opencl
