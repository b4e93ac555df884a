// What one cell of a text table says.
#pragma once

#include <optional>
#include <string_view>

#include "io/table.hpp"

namespace gpulab {

// Reads 1234.5, 1,234.5 and 1.2e3 with the point as the mark, or 1234,5 and 1.234,5 with the comma.
std::optional<double> parse_number(std::string_view cell, Decimal mark);

// With either mark.
bool is_number(std::string_view cell);

// Empty, or what programs write in place of a number: NaN, NA, inf, #DIV/0! and the like.
bool is_missing(std::string_view cell);

}  // namespace gpulab
