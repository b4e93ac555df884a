// The CUDA simulator, as the harness sees it. It is optional, so each program loads its own simulated variants from
// lib/libPROGRAM-sim.so, and runs without them if that is not there.
#pragma once

#include "harness/counts.hpp"
#include "harness/device.hpp"
#include "harness/ladder.hpp"

namespace gpulab {

struct Diagnosis {
  std::string findings;  // empty if there are none
  std::vector<std::string> notes;
  std::vector<KernelCounts> kernels;
};

class SimulatedDevice : public Device {
 public:
  // Of all that has run since the last call. It also clears a fault, so that the next variant starts afresh.
  virtual Diagnosis diagnose() = 0;
};

// What that library's gpulab_sim_backend() points to.
struct Simulator {
  Ladder (*ladder)();
  std::unique_ptr<SimulatedDevice> (*open_device)(std::optional<unsigned> index);
};

// Without the library, the ladder is empty and opening throws Unavailable.
Ladder sim_ladder();
std::unique_ptr<Device> open_sim_device(std::optional<unsigned> index);

// Empty if this build has the simulator.
std::string why_no_simulator();

// Runs `action` and diagnoses it. A finding is thrown as WrongAnswer, and outranks whatever it led to.
Diagnosis watch(SimulatedDevice& device, const Action& action);

}  // namespace gpulab
