// `auto`: picks the step that should be the fastest. For few dimensions, expert/few_dims.hpp says how. For more, that
// is `tensor-cores` on any data, so the rest is about what to do where a step declines.
#include <optional>

#include "few_dims.hpp"

namespace kmeans::cuda {

Plan global_atomics(const Job& job, Workspace& gpu);
Plan fused(const Job& job, Workspace& gpu);
Plan tiled_product(const Job& job, Workspace& gpu);
Plan tensor_cores(const Job& job, Workspace& gpu);

namespace {

// Empty if it declines, as for want of memory.
std::optional<Plan> try_to_plan(Workspace& gpu, const std::function<Plan()>& plan) {
  std::optional<Plan> planned;
  gpu.try_set_up([&] { planned = plan(); });
  return planned;
}

Plan pick_with_integer_sums(const Job& job, Workspace& gpu) {
  const Method in_half{"tensor-cores", [&] { return tensor_cores(job, gpu); }};
  const Method in_float{"tiled-product", [&] { return tiled_product(job, gpu); }};
  if (has_few_dims(job.shape)) {
    const bool has_tensor_cores = 10 * gpu.properties().major + gpu.properties().minor >= 75;
    return pick_for_few_dims(job, gpu, has_tensor_cores ? in_half : in_float, has_tensor_cores,
                             [&gpu](const std::string& name) { gpu.say_picked(name); });
  }
  for (const Method& method : {in_half, in_float}) {
    gpu.say_picked(method.name);
    if (const std::optional<Plan> plan = try_to_plan(gpu, method.plan)) return *plan;
  }
  gpu.say_picked("fused");  // which needs no memory for each point
  return fused(job, gpu);
}

}  // namespace

// Whether fixed point can hold the data is known only at the end of a run. If not, step 1 does it again in doubles.
Plan pick_method(const Job& job, Workspace& gpu) {
  const Plan in_doubles = global_atomics(job, gpu);
  const std::optional<Plan> in_integers = try_to_plan(gpu, [&] { return pick_with_integer_sums(job, gpu); });
  return {[=, &gpu] {
    try {
      if (in_integers) return in_integers->compute();
    } catch (const gpulab::Skip&) {  // NOLINT(bugprone-empty-catch): what follows is the cure
    }
    gpu.say_picked("global-atomics");
    in_doubles.compute();
  }};
}

}  // namespace kmeans::cuda
