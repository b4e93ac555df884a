#include "report.hpp"

#include "harness/memory.hpp"

namespace devices {

void print_bytes(const std::string& label, std::size_t bytes) {
  print_fact(label, gpulab::format_bytes(static_cast<double>(bytes)));
}

void print_limits(gpulab::Device& device) {
  const gpulab::Limits limits = device.measure_limits();
  print_fact("measured bandwidth", fmt::format("{:.0f} GB/s", limits.gb_per_s));
  print_fact("measured FP32 rate", fmt::format("{:.0f} GFLOP/s", limits.gflop_per_s));
}

}  // namespace devices
