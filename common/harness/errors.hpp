// The ways in which things go wrong. Code anywhere throws them; the harness turns each into a status or an exit code.
#pragma once

#include <stdexcept>

namespace gpulab {

// Bad usage or bad input. The program stops with exit code 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A back end cannot run here. If it was asked for by name, the program stops with exit code 3.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A variant declines this problem. It is `skipped`, and the exit code does not change.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A variant's answer did not pass the check. It is `wrong`. Any other exception makes it `failed`.
struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace gpulab
