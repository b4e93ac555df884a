// The source pass: from preprocessed CUDA to C++. gpulab_sim/translated.hpp shows what each piece of syntax becomes.
#pragma once

#include "outline.hpp"

namespace gpulab::sim {

// `source` was preprocessed as device code, and `host` without __CUDA_ARCH__. Throws CompileError or Unsupported.
std::string translate(Source& source, const Source& host);

// Starts the message of a static_assert that the pass has put in. The errors that follow from it are not shown.
inline constexpr const char* own_assertion = "gpulab sim: ";

// Its parts.
void refuse_what_cannot_run(const Source& source, const Outline& outline);
void refuse_host_code_that_differs(const Source& source, const Source& host);
void rewrite_launches(Source& source, const Outline& outline);
void rewrite_variables(Source& source, const Outline& outline);

// Names that look like CUDA's, and that our headers lack.
std::set<std::string> unknown_cuda_names(const Source& source);

}  // namespace gpulab::sim
