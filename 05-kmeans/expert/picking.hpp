// What `auto` needs on both kinds of GPU: to plan a method if it fits, and to fall back on another.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/gpu_workspace.hpp"

namespace kmeans {

// Its plan must leave the transfers to the harness.
struct Method {
  std::string name;
  std::function<gpulab::Plan()> plan;
};

// The plan of the first method that does not decline, as for want of memory. If all do, so does this. A run of the plan
// tells the workspace which method it was.
gpulab::Plan first_that_fits(gpulab::GpuWorkspace& gpu, const std::vector<Method>& methods);
// The same for one method, but it is empty if that declines.
std::optional<gpulab::Plan> try_to_plan(gpulab::GpuWorkspace& gpu, const Method& method);

// `fast` adds in fixed point, and learns only at the end of a run whether that was too coarse. Then `sure` runs after
// it. It also runs if `fast` declines at once.
gpulab::Plan fast_or_sure(gpulab::GpuWorkspace& gpu, const std::function<gpulab::Plan()>& plan_fast,
                          const gpulab::Plan& sure);

}  // namespace kmeans
