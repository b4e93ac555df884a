// Finds the functions and variables that carry CUDA's markers. It reads declarations only as far as that takes.
#pragma once

#include <optional>

#include "source.hpp"

namespace gpulab::sim {

// Indexes of tokens.
struct Function {
  bool contains(std::size_t index) const { return body && index > *body && index < end; }

  std::size_t first = 0;
  std::size_t name = 0;
  std::size_t parameters = 0;       // its (
  std::optional<std::size_t> body;  // its {, unless this only declares it
  std::size_t end = 0;              // its } or ;
  bool is_kernel = false;
  bool is_also_host = false;
};

struct Declarator {
  std::size_t name = 0;
  bool is_array = false;
  bool has_initialiser = false;
};

struct Variables {
  std::size_t first = 0;
  std::size_t end = 0;  // the ;
  std::vector<Declarator> declarators;
};

struct Outline {
  // The kernel or __device__ function that a token lies in, if any.
  const Function* function_at(std::size_t index) const;

  std::vector<Function> functions;
  std::vector<Variables> variables;
};

Outline outline_of(const Source& source);

// The first token after `__attribute__((...))`, `alignas(...)` or the like. If none starts here, `index`.
std::size_t skip_attribute(const Source& source, std::size_t index);

}  // namespace gpulab::sim
