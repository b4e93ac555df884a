// Launches tree.cl.
#include "../../../opencl/expert/tree_build.hpp"
#include "expert/trees.hpp"
#include "opencl/expert/methods.hpp"

namespace mutual_info::opencl {

gpulab::Action plan_tree(const Job& job, const BufferBatch& first, Workspace& gpu) {
  const Estimator estimator = job.estimator;
  require_few_joint_dims(estimator);
  const knn::opencl::TreeBuilder marginal(estimator.n, 2, marginal_dims(estimator), gpu);
  const knn::opencl::TreeBuilder joint(estimator.n, first.chunks, joint_dims(estimator), gpu);
  const cl::Buffer marginal_rows = gpu.scratch<float>(std::size_t{2} * estimator.n * marginal_dims(estimator));
  const cl::Buffer joint_rows = gpu.scratch<float>(first.most_slots * joint_dims(estimator));
  const cl::Buffer partners = gpu.scratch<cl_uint>(first.most_slots);
  const cl::Buffer limits = gpu.scratch<float>(2 * first.most_slots);
  const cl::Buffer within = gpu.scratch<cl_uint>(2 * first.most_slots);

  const std::string alone = options_for(estimator) + define("DIMS", marginal_dims(estimator));
  const std::string together =
      options_for(estimator) + define("DIMS", joint_dims(estimator)) + define("SECOND_PART", estimator.x_dims);
  const Kernel pad_variables = gpu.kernel("tree.cl", "pad_variables", alone);
  const Kernel pair_rows = gpu.kernel("tree.cl", "pair_rows", together);
  const Kernel find_limits = gpu.kernel("tree.cl", "find_limits", together);
  const Kernel count_rows = gpu.kernel("tree.cl", "count_rows", alone);
  const Kernel add_terms = gpu.kernel("tree.cl", "add_terms", together);
  const std::size_t items = gpu.group_size(128);
  return [=] {
    pad_variables(Grid(divide_up(estimator.n, items), items), estimator, job.x, job.y, marginal_rows);
    marginal.build(marginal_rows, 2);
    for_each_batch(estimator, first, [&](const BufferBatch& batch) {
      launch(job, pair_rows, items, batch, joint_rows, partners);
      joint.build(joint_rows, batch.chunks);
      joint.with_arguments(
          [&](const auto&... tree) { launch(job, find_limits, items, batch, tree..., joint_rows, partners, limits); });
      marginal.launch(count_rows, Grid(divide_up(std::size_t{2} * batch.chunks * estimator.n, items), items),
                      batch.chunks, marginal_rows, limits, within);
      launch(job, add_terms, items, batch, partners, limits, within);
    });
  };
}

Plan tree(const Job& job, Workspace& gpu) {
  gpu.avoid_most_work();
  return {plan_tree(job, BufferBatch(job.estimator, gpu), gpu)};
}

}  // namespace mutual_info::opencl
