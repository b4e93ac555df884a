#include "expert/picking.hpp"

#include "harness/errors.hpp"

namespace kmeans {
namespace {

gpulab::Plan plan_by_name(gpulab::GpuWorkspace& gpu, const Method& method) {
  return {[&gpu, name = method.name, compute = method.plan().compute] {
    gpu.say_picked(name);
    compute();
  }};
}

}  // namespace

std::optional<gpulab::Plan> try_to_plan(gpulab::GpuWorkspace& gpu, const Method& method) {
  std::optional<gpulab::Plan> plan;
  gpu.try_set_up([&] { plan = plan_by_name(gpu, method); });
  return plan;
}

gpulab::Plan first_that_fits(gpulab::GpuWorkspace& gpu, const std::vector<Method>& methods) {
  for (std::size_t i = 0; i + 1 < methods.size(); ++i) {
    if (const auto plan = try_to_plan(gpu, methods[i])) return *plan;
  }
  return plan_by_name(gpu, methods.back());
}

gpulab::Plan fast_or_sure(gpulab::GpuWorkspace& gpu, const std::function<gpulab::Plan()>& plan_fast,
                          const gpulab::Plan& sure) {
  gpulab::Plan fast;
  if (!gpu.try_set_up([&] { fast = plan_fast(); })) return sure;
  return {[=] {
    try {
      fast.compute();
    } catch (const gpulab::Skip&) {
      sure.compute();
    }
  }};
}

}  // namespace kmeans
