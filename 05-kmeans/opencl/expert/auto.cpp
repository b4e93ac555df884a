// `auto`: picks the step that should be the fastest. few_dims.hpp says how, for few dimensions.
#include <array>
#include <memory>
#include <numeric>

#include "expert/few_dims.hpp"
#include "opencl/expert/widths.hpp"

namespace kmeans::opencl {

Plan gathered_sums(const Job& job, Workspace& gpu);
Plan graph(const Job& job, Workspace& gpu);
Plan movers(const Job& job, Workspace& gpu);
Plan cells(const Job& job, Workspace& gpu);
Plan tiled_product(const Job& job, Workspace& gpu);

Plan pick_method(const Job& job, Workspace& gpu) {
  const auto plan_probe = [&](Probe probe) -> std::function<std::uint32_t()> {
  const Kernel count_candidates = kernels_for_points("probe.cl", gpu, job.shape, 1)("count_candidates");
  const cl::Buffer counts = gpu.scratch<cl_uint>(Probe::queries);
  return [=, queue = gpu.queue()] {
    count_candidates(Grid(Probe::queries, group_items), job.shape, job.points, probe, Probe::cell_radii, counts);
    std::array<cl_uint, Probe::queries> on_host{};
    CL_CHECK(queue.enqueueReadBuffer(counts, CL_TRUE, 0, sizeof(on_host), on_host.data()));
    return std::reduce(on_host.begin(), on_host.end());
  };};
  const FewDimsMethods methods{{"graph", [&] { return graph(job, gpu); }},
                               {"movers", [&] { return movers(job, gpu); }},
                               {"cells", [&] { return cells(job, gpu); }},
                               {"tiled-product", [&] { return tiled_product(job, gpu); }},
                               false, plan_probe};
  return pick_among(methods, job.shape, job.stopping, [&gpu](const std::string& name) { gpu.say_picked(name); });
}

}  // namespace kmeans::opencl
