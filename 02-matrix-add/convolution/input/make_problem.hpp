// From the flags to the problem: reads or generates the picture and the filter, and refuses what will not do.
#pragma once

#include "harness/options.hpp"
#include "problem.hpp"

namespace convolution {

// This program's own flags.
struct Settings {
  std::optional<std::size_t> rows;
  std::optional<std::size_t> cols;
  int radius = 3;
  std::string filter_file;
};

// Throws InputError.
std::unique_ptr<Problem> make_problem(const Settings& settings, const gpulab::Options& options);

}  // namespace convolution
