// `auto`: picks the step that should be the fastest. In few dimensions, few_dims.hpp says how.
#include <array>
#include <numeric>

#include "expert/few_dims.hpp"
#include "opencl/expert/widths.hpp"

namespace kmeans::opencl {

Plan gathered_sums(const Job& job, Workspace& gpu);
Plan shared_sums(const Job& job, Workspace& gpu);
Plan fused(const Job& job, Workspace& gpu);
Plan movers(const Job& job, Workspace& gpu);
Plan cells(const Job& job, Workspace& gpu);
Plan tiled_product(const Job& job, Workspace& gpu);

namespace {

// Launches probe.cl.
RunProbe plan_probe(const Job& job, Workspace& gpu, Probe probe) {
  const Kernel count_candidates = kernels_for_points("probe.cl", gpu, job.shape, 1)("count_candidates");
  const cl::Buffer counts = gpu.scratch<cl_uint>(Probe::queries);
  return [=, queue = gpu.queue()] {
    count_candidates(Grid(Probe::queries, group_items), job.shape, job.points, probe, Probe::cell_radii, counts);
    std::array<cl_uint, Probe::queries> on_host{};
    CL_CHECK(queue.enqueueReadBuffer(counts, CL_TRUE, 0, sizeof(on_host), on_host.data()));
    return std::reduce(on_host.begin(), on_host.end());
  };
}

}  // namespace

Plan pick_method(const Job& job, Workspace& gpu) {
  const auto method = [&](const std::string& name, Plan (*step)(const Job&, Workspace&)) {
    return Method{name, [&job, &gpu, step] { return step(job, gpu); }};
  };
  const Plan sure = first_that_fits(gpu, {method("shared-sums", shared_sums), method("gathered-sums", gathered_sums)});
  const FewDimsMethods methods{.plain = method("fused", fused),
                               .movers = method("movers", movers),
                               .cells = method("cells", cells),
                               .product = method("tiled-product", tiled_product),
                               .traits = {.launch_us = 4, .plain_iteration_us = 50, .has_tensor_cores = false},
                               .plan_probe = [&](Probe probe) { return plan_probe(job, gpu, probe); }};
  const auto plan_fast = [&] {
    if (has_few_dims(job.shape)) return pick_among(methods, job.shape, job.stopping, gpu);
    return first_that_fits(gpu, {methods.product, methods.plain});
  };
  return fast_or_sure(gpu, plan_fast, sure);
}

}  // namespace kmeans::opencl
