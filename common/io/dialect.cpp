#include "io/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "io/cells.hpp"

namespace gpulab {
namespace {

bool splits_into_numbers(const Row& row) {
  std::span<const std::string_view> cells = row.cells;
  if (cells.back().empty()) cells = cells.first(cells.size() - 1);  // a separator at the end of the row
  return row.cells.size() > 1 && std::ranges::all_of(cells, is_number);
}

bool splits_off_a_number(const Row& row) { return row.cells.size() > 1 && std::ranges::any_of(row.cells, is_number); }

}  // namespace

Separator detect_separator(std::string_view text) {
  // The rarer a character is inside a cell, the sooner it is tried: "1,5;2,5" is two cells and not three.
  constexpr std::array candidates{Separator::tab, Separator::semicolon, Separator::comma, Separator::space};
  for (const auto fits : {splits_into_numbers, splits_off_a_number}) {
    for (const Separator separator : candidates) {
      const std::vector<Row> sample = RowSplitter(text, separator).peek(sample_rows);
      // The later half is past any title and header.
      const std::span<const Row> later = std::span(sample).subspan(sample.size() / 2);
      const auto fitting = static_cast<std::size_t>(std::ranges::count_if(later, fits));
      if (fitting > 0 && 2 * fitting >= later.size()) return separator;
    }
  }
  return Separator::comma;  // a single column
}

Decimal detect_decimal_mark(RowSplitter rows, Separator separator, const InputFile& file) {
  std::size_t only_with_point = 0;
  std::size_t only_with_comma = 0;
  std::string_view doubtful;
  std::size_t doubtful_line = 0;
  for (Row row; only_with_point + only_with_comma < sample_rows && rows.next(row);) {
    for (const std::string_view cell : row.cells) {
      if (cell.find_first_of(",.") == std::string_view::npos) continue;
      const bool with_point = parse_number(cell, Decimal::point).has_value();
      const bool with_comma = parse_number(cell, Decimal::comma).has_value();
      if (with_point != with_comma) ++(with_point ? only_with_point : only_with_comma);

      // Semicolons go with decimal commas, and all other separators with points. Only the other mark raises a doubt.
      const char unusual_mark = separator == Separator::semicolon ? '.' : ',';
      if (with_point && with_comma && doubtful.empty() && cell.find(unusual_mark) != std::string_view::npos) {
        doubtful = cell;
        doubtful_line = row.line;
      }
    }
  }
  if (only_with_point + only_with_comma > 0) return only_with_comma > only_with_point ? Decimal::comma : Decimal::point;
  if (doubtful.empty()) return separator == Separator::semicolon ? Decimal::comma : Decimal::point;
  throw file.error(doubtful_line, fmt::format("{} could hold a decimal mark or a thousands mark; say which the file "
                                              "uses for decimals with --decimal point or --decimal comma",
                                              quote(doubtful)));
}

}  // namespace gpulab
