// Reads and writes PNG files. png.cmake chooses between libpng.cpp and absent.cpp.
#pragma once

#include <functional>
#include <iosfwd>

#include "io/input_file.hpp"
#include "picture.hpp"

namespace convolution {

// Throws InputError, about this file, if gpulab was built without libpng.
void require_png_library(const std::string& path);

// The pixels are the file's own numbers, from 0 to details.white(). `require_room` is told how many there will be,
// before any memory is taken for them. Throws InputError.
Picture read_png(gpulab::InputFile& file, const std::function<void(double)>& require_room);

// Each number is rounded, and moved into the range from 0 to details.white(). A note says how many lay outside.
void write_png(std::ostream& out, const std::vector<Channel>& channels, std::size_t cols, const PngDetails& details);

}  // namespace convolution
