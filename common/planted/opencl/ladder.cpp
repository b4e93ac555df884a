#include "harness/ladder.hpp"

#include "opencl/workspace.hpp"
#include "problem.hpp"

namespace planted::opencl {
namespace {

using gpulab::opencl::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu) : in(gpu.input(whole.in)), out(gpu.output(whole.out)), n(whole.size()) {}

  cl::Buffer in;
  cl::Buffer out;
  cl_ulong n;
};

gpulab::Plan launch(const Job& job, Workspace& gpu, const std::string& file, const std::string& name) {
  const gpulab::opencl::Kernel kernel = gpu.kernel(file, name);
  const std::size_t items = gpu.group_size();
  return {
      [=, calls = 0]() mutable { kernel({gpulab::divide_up(job.n, items), items}, job.in, job.out, job.n, calls++); }};
}

gpulab::Plan bad_launch(const Job& job, Workspace& gpu) {
  const gpulab::opencl::Kernel kernel = gpu.kernel("bugs.cl", "right");
  return {[=] { kernel({1, 1}, job.in, job.out); }};
}

gpulab::Variant step(const std::string& name, const std::string& kernel, const std::string& file = "bugs.cl") {
  return gpulab::make_variant<Problem>(name, "planted", launch, file, kernel);
}

gpulab::Ladder steps() {
  return {step("right", "right"),
          step("last-dropped", "last_dropped"),
          step("unwritten", "unwritten"),
          step("nan", "one_nan"),
          step("first-call-only", "first_call_only"),
          step("overrun", "overrun"),
          step("missing-barrier", "missing_barrier"),
          step("typo", "typo", "typo.cl"),
          gpulab::make_variant<Problem>("bad-launch", "planted", bad_launch),
          step("after-bad-launch", "right")};
}

}  // namespace
}  // namespace planted::opencl

gpulab::Ladder gpulab::opencl_ladder() { return planted::opencl::steps(); }
