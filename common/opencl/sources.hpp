// OpenCL compiles kernels while the program runs. The build embeds each .cl file, so a program runs from any folder.
#pragma once

#include <map>
#include <string>

namespace gpulab::opencl {

// File name to text: this program's .cl files and the harness's own. cmake/embed_kernels.cmake writes the definition.
const std::map<std::string, std::string>& embedded_sources();

// The text of a file, with each `#include "other.cl"` replaced by that file's. Errors keep their file and line.
std::string source_of(const std::string& file);

}  // namespace gpulab::opencl
