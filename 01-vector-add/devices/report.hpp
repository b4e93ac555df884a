// What `devices` prints about each back end.
#pragma once

#include <fmt/core.h>

#include <string>

#include "harness/device.hpp"
#include "harness/memory.hpp"

namespace devices {

// Each lists its back end's devices, or throws with the cause and the cure.
void report_cuda();
void report_opencl();

template <class Value>
void print_fact(const std::string& label, const Value& value) {
  fmt::print("  {:<26}{}\n", label, value);
}

inline void print_bytes(const std::string& label, std::size_t bytes) {
  print_fact(label, gpulab::format_bytes(static_cast<double>(bytes)));
}

// The two ceilings that a lesson's "of limit" column is a share of.
inline void print_limits(gpulab::Device& device) {
  const gpulab::Limits limits = device.measure_limits();
  print_fact("measured bandwidth", fmt::format("{:.0f} GB/s", limits.gb_per_s));
  print_fact("measured FP32 rate", fmt::format("{:.0f} GFLOP/s", limits.gflop_per_s));
}

}  // namespace devices
