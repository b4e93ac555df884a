#include "cuda/workspace.hpp"
#include "harness/ladder.hpp"
#include "problem.hpp"

namespace planted::cuda {
namespace {

using gpulab::cuda::Workspace;

struct Job {
  Job(Problem& whole, Workspace& gpu) : in(gpu.input(whole.in)), out(gpu.output(whole.out)), n(whole.size()) {}

  const float* in;
  float* out;
  std::size_t n;
};

enum class Bug { none, last_dropped, unwritten, nan, first_call_only, overrun, too_many_threads, faults };

__global__ void double_all(const float* in, float* out, std::size_t n, Bug bug, int calls) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (bug == Bug::overrun && i == n) out[i] = 0;
  if (bug == Bug::faults) out[i + (std::size_t{1} << 42)] = 0;
  if (i >= n || bug == Bug::unwritten || (bug == Bug::last_dropped && i == n - 1)) return;
  if (bug == Bug::first_call_only && calls > 0) return;
  out[i] = bug == Bug::nan && i == 7 ? nanf("") : 2 * in[i];
}

gpulab::Plan with_bug(const Job& job, Workspace& gpu, const Bug& bug) {
  const unsigned threads = bug == Bug::too_many_threads ? 1025 : gpu.block_size();
  const unsigned blocks = gpu.blocks_for(job.n, threads);
  return {[=, calls = 0]() mutable { double_all<<<blocks, threads>>>(job.in, job.out, job.n, bug, calls++); }};
}

gpulab::Variant step(const std::string& name, Bug bug) {
  return gpulab::make_variant<Problem>(name, "planted", with_bug, bug);
}

gpulab::Ladder steps() {
  return {step("right", Bug::none),
          step("last-dropped", Bug::last_dropped),
          step("unwritten", Bug::unwritten),
          step("nan", Bug::nan),
          step("first-call-only", Bug::first_call_only),
          step("overrun", Bug::overrun),
          step("bad-launch", Bug::too_many_threads),
          step("after-bad-launch", Bug::none),
          step("faults", Bug::faults),
          step("after-fault", Bug::none)};
}

}  // namespace
}  // namespace planted::cuda

gpulab::Ladder gpulab::cuda_ladder() { return planted::cuda::steps(); }
