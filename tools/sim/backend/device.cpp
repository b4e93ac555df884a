// The `sim` back end. It is common/cuda/, compiled against the simulator's headers, with the simulator's diagnosis
// added.
#include "cuda/device.hpp"

#include "cuda/workspace.hpp"
#include "harness/memory.hpp"
#include "harness/simulator.hpp"
#include "runtime/for_lessons.hpp"

namespace gpulab::sim {
namespace {

// An array takes its own bytes, and up to this many times as many to know who touched them.
constexpr std::size_t memory_factor = 10;

class Backend final : public SimulatedDevice {
 public:
  explicit Backend(unsigned index) : device_(index) { take_diagnosis(); }  // drops what opening it has left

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
    workspace->rely_on_simulator(mark_unwritten);
    return workspace;
  }

  Diagnosis diagnose() override { return take_diagnosis(); }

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
