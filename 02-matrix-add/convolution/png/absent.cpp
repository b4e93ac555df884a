// Stands in for libpng.cpp in a build that has no libpng.
#include "png/png_file.hpp"

namespace convolution {
namespace {

gpulab::InputError no_library(const std::string& path) {
  return gpulab::InputError{path + ": this build has no libpng; install libpng-dev and build again, or use a table"};
}

}  // namespace

void require_png_library(const std::string& path) { throw no_library(path); }

Picture read_png(gpulab::InputFile& file, const std::function<void(double)>&) { throw no_library(file.path); }

void write_png(std::ostream&, const std::vector<Channel>&, std::size_t, const PngDetails&) {
  throw no_library("--output");
}

}  // namespace convolution
