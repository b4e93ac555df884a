// `auto`: picks the step that should be the fastest. In few dimensions, expert/few_dims.hpp says how.
#include "few_dims.hpp"

namespace kmeans::cuda {

Plan global_atomics(const Job& job, Workspace& gpu);
Plan graph_without_transfers(const Job& job, Workspace& gpu);
Plan tiled_product(const Job& job, Workspace& gpu);
Plan tensor_cores(const Job& job, Workspace& gpu);

namespace {

// `graph` has fewer launches in an iteration, which counts only while its pass over the points is very short. In a run
// that may end early, it launches more iterations for nothing.
bool suits_graph(const Job& job) {
  return job.stopping.is_exact && job.shape.dims <= 20 && job.shape.k <= 4 && job.shape.n <= 60'000;
}

}  // namespace

Plan pick_method(const Job& job, Workspace& gpu) {
  const auto method = [&](const std::string& name, Plan (*step)(const Job&, Workspace&)) {
    return Method{name, [&job, &gpu, step] { return step(job, gpu); }};
  };
  const Method in_half = method("tensor-cores", tensor_cores);
  const Method in_float = method("tiled-product", tiled_product);
  const Method plain = method("graph", graph_without_transfers);  // which needs no memory for a point
  const bool has_tensor_cores = 10 * gpu.properties().major + gpu.properties().minor >= 75;
  const auto plan_fast = [&] {
    if (has_few_dims(job.shape))
      return pick_for_few_dims(job, gpu, has_tensor_cores ? in_half : in_float, has_tensor_cores);
    return suits_graph(job) ? first_that_fits(gpu, {plain}) : first_that_fits(gpu, {in_half, in_float, plain});
  };
  return fast_or_sure(gpu, plan_fast, first_that_fits(gpu, {method("global-atomics", global_atomics)}));
}

}  // namespace kmeans::cuda
