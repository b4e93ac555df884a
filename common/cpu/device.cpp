// The CPU as a back end.
#include <unistd.h>

#include "cpu/host.hpp"
#include "cpu/workspace.hpp"
#include "harness/memory.hpp"

namespace gpulab {
namespace cpu {

unsigned Workspace::threads() {
#ifdef _OPENMP
  return choose_width(host_threads());
#else
  throw Skip("this build has no OpenMP; with Clang, install libomp and configure again");
#endif
}

void Workspace::flush_cache() { flush_host_caches(); }

void Workspace::require_room(double bytes) const {
  try {
    require_memory(bytes, "its scratch memory", request().max_memory);
  } catch (const InputError& error) {
    throw Skip(error.what());
  }
}

}  // namespace cpu

namespace {

class CpuDevice final : public Device {
 public:
  DeviceInfo info() const override {
    const auto memory_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return {Backend::cpu, host_cpu_name(), true, memory_bytes, host_threads()};
  }
  std::size_t free_memory() const override { return free_host_memory(); }
  Limits measure_limits() override { return host_limits(); }
  std::unique_ptr<Workspace> make_workspace(const Request& request) override {
    return std::make_unique<cpu::Workspace>(request);
  }
};

}  // namespace

std::unique_ptr<Device> open_cpu_device() { return std::make_unique<CpuDevice>(); }

}  // namespace gpulab
