// Arrays on their way out: shortened for --print, and whole for --output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "io/table.hpp"

namespace gpulab {

// A vector, or with `columns` a matrix stored row by row. Where it is long, its middle gives way to "...".
// T is float, std::uint32_t or std::int32_t. Points that read_points() has moved are shown where the user had them,
// given `origin`.
template <class T>
void print_array(std::ostream& out, const std::string& name, std::span<const T> values, std::size_t columns = 0,
                 std::span<const Exact> origin = {});

// CSV rows of `columns` values, each with the digits that it takes to read the same float back.
void write_rows(std::ostream& out, std::span<const float> values, std::size_t columns,
                std::span<const Exact> origin = {});

// Text as one cell of a CSV file.
std::string csv_text(std::string_view text);

}  // namespace gpulab
