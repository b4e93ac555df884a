// What the shared flags say about the problem to make. docs/flags.md describes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/table.hpp"

namespace gpulab {

struct Options {
  std::optional<std::size_t> size;
  std::uint64_t seed = 1;
  std::vector<std::string> inputs;
  std::string output;  // the harness writes the file; its name may tell a lesson which form is wanted
  TableOptions table;
  std::optional<std::size_t> max_memory;

  std::vector<unsigned> cuda_devices;  // the harness runs on the first
  std::optional<std::size_t> repeat;
  bool no_timing = false;
  bool answer = false;  // only the answer is wanted, so a reference that takes long may be left out
  bool sweep = false;   // the lesson is then asked for one problem after another, each with its own `size`

  // For programs that read one file. Throws InputError if --input was given more than once.
  const std::string& only_input() const;
};

}  // namespace gpulab
