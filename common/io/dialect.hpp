// Works out which separator and which decimal mark a text table uses.
#pragma once

#include "io/input_file.hpp"
#include "io/row_splitter.hpp"

namespace gpulab {

// Rows that are looked at to work out a table's form. The rest must keep to it.
inline constexpr std::size_t sample_rows = 200;

Separator detect_separator(std::string_view text);

// `rows` stands at the first row of data. Throws InputError where 1,234 or 1.234 could be either of two numbers.
Decimal detect_decimal_mark(RowSplitter rows, Separator separator, const std::vector<bool>& is_used,
                            const InputFile& file);

}  // namespace gpulab
