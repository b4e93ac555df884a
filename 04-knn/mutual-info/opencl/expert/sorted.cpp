// Launches sorted.cl.
#include "opencl/expert/methods.hpp"

namespace mutual_info::opencl {

gpulab::Action plan_sorted(const Job& job, const BufferBatch& first, Workspace& gpu) {
  const std::string options = options_for(job.estimator);
  const Kernel make_keys = gpu.kernel("sorted.cl", "make_keys", options);
  const Kernel merge_runs = gpu.kernel("sorted.cl", "merge_runs", options);
  const Kernel arrange_rows = gpu.kernel("sorted.cl", "arrange_rows", options);
  const Kernel add_terms = gpu.kernel("sorted.cl", "add_terms", options);

  const cl_uint n = job.estimator.n;
  const std::size_t key_count = std::size_t{2} * n;
  const cl::Buffer keys[2] = {gpu.scratch<knn::Neighbour>(key_count), gpu.scratch<knn::Neighbour>(key_count)};
  const cl::Buffer ranks = gpu.scratch<cl_uint>(key_count);
  const cl::Buffer tables = gpu.scratch<float>(first.most_slots * 4 * job.estimator.width());
  const cl::Buffer row_at = gpu.scratch<cl_uint>(first.most_slots * 2);
  const cl::Buffer place_by_y = gpu.scratch<cl_uint>(first.most_slots);
  const std::size_t items = gpu.group_size(128);
  return [=] {
    make_keys(Grid(divide_up(n, items), items), job.estimator, job.x, job.y, keys[0]);
    for (cl_uint run = 1, from = 0; run < n; run *= 2, from = 1 - from) {
      merge_runs(Grid(divide_up(key_count, items), items), keys[from], keys[1 - from], ranks, n, run);
    }
    for_each_batch(job.estimator, first, [&](const BufferBatch& batch) {
      launch(job, arrange_rows, items, batch, ranks, tables, row_at, place_by_y);
      launch(job, add_terms, items, batch, tables, row_at, place_by_y);
    });
  };
}

Plan sorted(const Job& job, Workspace& gpu) {
  gpu.avoid_most_work();
  return {plan_sorted(job, BufferBatch(job.estimator, gpu), gpu)};
}

}  // namespace mutual_info::opencl
