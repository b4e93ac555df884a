#include "harness/ladder.hpp"

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <thread>

#include "cpu/workspace.hpp"
#include "problem.hpp"

namespace planted::cpu {
namespace {

using gpulab::cpu::Workspace;

struct Job {
  Job(Problem& whole, Workspace& cpu) : in(whole.in.data()), out(cpu.host_output(whole.out)), n(whole.size()) {}

  void double_first(std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) out[i] = 2 * in[i];
  }

  const float* in;
  float* out;
  std::size_t n;
};

// `body` is told how many calls came before this one.
gpulab::Variant step(const std::string& name, void (*body)(const Job&, int calls)) {
  return {name, "planted", [body](gpulab::Problem& problem, gpulab::Workspace& workspace) {
            const Job job(static_cast<Problem&>(problem), static_cast<Workspace&>(workspace));
            return gpulab::Plan{[=, calls = 0]() mutable { body(job, calls++); }};
          }};
}

gpulab::Plan threaded(const Job& job, Workspace& cpu) {
  cpu.threads();
  return {[=] { job.double_first(job.n); }};
}

// It is right in one run of a process, and wrong if --answer runs it again for any reason.
gpulab::Plan once_only(const Job& job, Workspace& cpu) {
  cpu.say_picked("doubling");
  if (job.n == 13) throw gpulab::Skip("unlucky");
  return {[=] {
    static int calls = 0;
    job.double_first(calls++ == 0 && job.n != 14 ? job.n : 0);
  }};
}

gpulab::Ladder steps() {
  return {
      step("right", [](const Job& job, int) { job.double_first(job.n); }),
      step("last-dropped", [](const Job& job, int) { job.double_first(job.n - 1); }),
      step("unwritten", [](const Job&, int) {}),
      step("nan",
           [](const Job& job, int) {
             job.double_first(job.n);
             job.out[7] = std::nanf("");
           }),
      step("first-call-only", [](const Job& job, int calls) { job.double_first(calls == 0 ? job.n : 0); }),
      step("whole-blocks-only", [](const Job& job, int) { job.double_first(job.n / 256 * 256); }),
      step("throws", [](const Job&, int) { throw std::runtime_error("=1+1, \"said\" the variant"); }),
      step("crashes", [](const Job&, int) { std::raise(SIGSEGV); }),
      step("crashes-past-100",
           [](const Job& job, int) { job.n > 100 ? void(std::raise(SIGSEGV)) : job.double_first(job.n); }),
      step("interrupted-past-100",
           [](const Job& job, int) {
             // To the process, as a terminal sends it.
             if (job.n > 100 && kill(getpid(), SIGINT) == 0) std::this_thread::sleep_for(std::chrono::minutes(1));
             job.double_first(job.n);
           }),
      step("slow",
           [](const Job& job, int) {
             std::this_thread::sleep_for(std::chrono::microseconds(50) * job.n);
             job.double_first(job.n);
           }),
      step("slow-to-start",
           [](const Job& job, int) {
             std::this_thread::sleep_for(std::chrono::milliseconds(200));
             job.double_first(job.n);
           }),
      gpulab::make_variant<Problem>("threaded", "planted", threaded).expert(),
      gpulab::make_variant<Problem>(gpulab::auto_name, "planted", once_only).expert(),
  };
}

}  // namespace
}  // namespace planted::cpu

gpulab::Ladder gpulab::cpu_ladder() { return planted::cpu::steps(); }
