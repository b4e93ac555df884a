// The source pass: from preprocessed CUDA to C++. gpulab_sim/translated.hpp shows what each piece of syntax becomes.
#pragma once

#include <functional>

#include "outline.hpp"

namespace gpulab::sim {

// `source` was preprocessed as device code. `as_host_code` gives the same file without __CUDA_ARCH__, and is asked only
// if some function is for both. Throws CompileError or Unsupported.
std::string translate(Source& source, const std::function<std::string()>& as_host_code);

// Its parts.
void refuse_what_cannot_run(const Source& source, const Outline& outline);
void rewrite_launches(Source& source, const Outline& outline);
void rewrite_variables(Source& source, const Variables& variables);

// Names that look like CUDA's, and that our headers lack.
std::set<std::string> unknown_cuda_names(const Source& source);

}  // namespace gpulab::sim
