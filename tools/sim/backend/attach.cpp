// Linked into a lesson's program, this tells the harness of that lesson's simulated library.
#include "harness/simulator.hpp"

extern "C" const gpulab::Simulator* gpulab_sim_backend();

namespace {

[[gnu::constructor]] void attach() { gpulab::attach_simulator(*gpulab_sim_backend()); }

}  // namespace
