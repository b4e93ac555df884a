#include "harness/simulator.hpp"

#include "harness/errors.hpp"
#include "why_absent.hpp"

namespace gpulab {
namespace {

const Simulator* attached = nullptr;

Diagnosis diagnose_or_throw(SimulatedDevice& device) {
  Diagnosis diagnosis = device.diagnose();
  if (!diagnosis.findings.empty()) throw WrongAnswer("the simulator found this:\n" + diagnosis.findings);
  return diagnosis;
}

}  // namespace

void attach_simulator(const Simulator& simulator) { attached = &simulator; }

Ladder sim_ladder() { return attached == nullptr ? Ladder{} : attached->ladder(); }

std::unique_ptr<Device> open_sim_device(std::optional<unsigned> index) {
  if (!why_no_simulator().empty()) throw Unavailable(why_no_simulator());
  if (sim_ladder().empty()) throw Unavailable("this program has no CUDA variants that compile for the simulator");
  return attached->open_device(index);
}

std::string why_no_simulator() { return why_no_sim; }

Diagnosis watch(SimulatedDevice& device, const Action& action) {
  try {
    action();
  } catch (...) {
    diagnose_or_throw(device);
    throw;
  }
  return diagnose_or_throw(device);
}

}  // namespace gpulab
