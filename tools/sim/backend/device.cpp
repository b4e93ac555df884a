// The `sim` back end. It is common/cuda/, compiled against the simulator's headers, with the simulator's diagnosis
// added.
#include "cuda/device.hpp"

#include "cuda/workspace.hpp"
#include "harness/memory.hpp"
#include "harness/simulator.hpp"
#include "runtime/api_call.hpp"
#include "runtime/region.hpp"
#include "runtime/tally.hpp"

namespace gpulab::sim {
namespace {

// An array takes its own bytes, and up to this many times as many to know who touched them.
constexpr std::size_t memory_factor = 10;

class Backend final : public SimulatedDevice {
 public:
  explicit Backend(unsigned index) : device_(index) { diagnose(); }

  DeviceInfo info() const override {
    DeviceInfo info = device_.info();
    info.backend = gpulab::Backend::sim;
    info.is_cpu = true;
    return info;
  }

  std::size_t free_memory() const override {
    return std::min(device_.free_memory(), free_host_memory() / memory_factor);
  }

  Limits measure_limits() override { throw std::logic_error("the simulator measures no times"); }

  std::unique_ptr<Workspace> make_workspace(const Request& request) override {
    Request within_means = request;
    within_means.max_memory = std::min(free_memory(), request.max_memory.value_or(SIZE_MAX));
    auto workspace = std::make_unique<cuda::Workspace>(device_, within_means);
    workspace->rely_on_simulator([](void* array, std::size_t bytes) { region_near(array)->mark_unwritten(0, bytes); });
    return workspace;
  }

  Diagnosis diagnose() override {
    forget_errors();
    Diagnosis diagnosis{.findings = {}, .notes = {}, .kernels = take_counts()};
    for (const Finding& finding : take_findings()) {
      if (is_note(finding.kind))
        diagnosis.notes.push_back(place_of(finding.site) + ": " + title_of(finding.kind));
      else
        diagnosis.findings += to_text(finding);
    }
    forget_findings();
    return diagnosis;
  }

 private:
  cuda::Device device_;
};

std::unique_ptr<SimulatedDevice> open_device(std::optional<unsigned> index) {
  return std::make_unique<Backend>(index.value_or(0));
}

}  // namespace
}  // namespace gpulab::sim

// The one name that a lesson's simulated library exports. cuda_ladder() is that library's own.
extern "C" [[gnu::visibility("default")]] const gpulab::Simulator* gpulab_sim_backend() {
  static constexpr gpulab::Simulator simulator{gpulab::cuda_ladder, gpulab::sim::open_device};
  return &simulator;
}
