// Arrays on their way out: shortened for --print, and whole for --output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>

namespace gpulab {

// A vector, or with `columns` a matrix stored row by row. Where it is long, its middle gives way to "...".
// T is float or std::uint32_t.
template <class T>
void print_array(std::ostream& out, const std::string& name, std::span<const T> values, std::size_t columns = 0);

// CSV rows of `columns` values, each with the digits that it takes to read the same float back.
void write_rows(std::ostream& out, std::span<const float> values, std::size_t columns);

}  // namespace gpulab
