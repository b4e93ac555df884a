// Lists a variant that is a .cl file and no host code of its own.
#pragma once

#include <string>
#include <utility>

#include "harness/ladder.hpp"

namespace gpulab::opencl {

// `launch(job, workspace, file)` gives the kernel its grid and arguments. "4_grid_stride.cl" is named grid-stride.
template <class LessonProblem, class Launch>
Variant kernel_step(const std::string& file, Launch launch, std::string idea) {
  const std::size_t start = file.find_first_not_of("0123456789_");
  return make_variant<LessonProblem>(file.substr(start, file.rfind('.') - start), std::move(idea), launch, file);
}

}  // namespace gpulab::opencl
