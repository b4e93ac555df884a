// The flags that every lesson program has. A lesson sees only the Options among them.
#pragma once

#include "driver/device.hpp"
#include "harness/command_line.hpp"
#include "harness/options.hpp"
#include "harness/timing.hpp"

namespace gpulab {

struct Flags : Options {
  bool list = false;
  std::vector<Backend> backends;
  std::vector<std::string> variants;
  std::optional<unsigned> opencl_device;
  std::string gpu;
  std::vector<unsigned> block_sizes;
  std::vector<unsigned> threads;
  Cache cache = Cache::cold;
  std::optional<double> sweep_seconds;

  bool print = false;
  std::string json;
  std::string csv;
  std::string summary;
  std::string explain;
  std::string label;
};

// Only a program that has a variant `auto` gets --answer.
void declare_flags(CommandLine& flags, Flags& options, bool has_auto);

Backend parse_backend(const std::string& name);

}  // namespace gpulab
