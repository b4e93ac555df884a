// The two ways in which this lesson's kernels are launched. Each takes `reduce` from the file that ladder.cpp names.
#pragma once

#include "job.hpp"
#include "passes.hpp"

namespace reduction::opencl {

// reduce(values, n, total), with a work-item for each element.
inline Plan into_one_total(const Job& job, Workspace& gpu, const std::string& file) {
  job.problem.declare_lone_accumulator(gpu);
  const Kernel reduce = gpu.kernel(file, "reduce", job.options);
  const float start = for_op(job.problem.op, identity<Op::sum>(), identity<Op::min>(), identity<Op::max>());
  const std::size_t items = gpu.group_size();
  const cl::CommandQueue& queue = gpu.queue();
  return {[=] {
    CL_CHECK(queue.enqueueFillBuffer(job.answer, start, 0, sizeof(float)));
    reduce({gpulab::divide_up(job.n, items), items}, job.values, job.n, job.answer);
  }};
}

// reduce(input, n, partials, tile), again and again until one work-group is left. `tile` holds a float a work-item.
template <std::size_t elements_per_item>
Plan in_passes(const Job& job, Workspace& gpu, const std::string& file) {
  const Kernel reduce =
      gpu.kernel(file, "reduce", job.options + " -DELEMENTS_PER_ITEM=" + std::to_string(elements_per_item));
  const std::size_t items = require_power_of_two(gpu.group_size());
  const auto passes = plan_passes(job, gpu, items * elements_per_item);
  return {[=] {
    for (const auto& pass : passes) {
      reduce({pass.blocks, items}, pass.input, cl_ulong{pass.n}, pass.partials, cl::Local(items * sizeof(float)));
    }
  }};
}

}  // namespace reduction::opencl
