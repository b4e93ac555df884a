// Turns a text table's cells into numbers, and says what is wrong with a cell that is none.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "io/cells.hpp"
#include "io/text_rows.hpp"

namespace gpulab {
namespace {

constexpr Exact no_number = std::numeric_limits<Exact>::quiet_NaN();

std::string why_no_number(const TextRows& table, std::string_view cell, std::string_view column_unit,
                          bool could_be_header) {
  const char* header_hint = "if this row is the header, give --header yes";
  const std::string columns = table.options.columns_flag;
  if (cell.empty()) return could_be_header ? fmt::format("the cell is empty ({})", header_hint) : "the cell is empty";
  const std::optional<Amount> amount = parse_amount(cell, table.decimal_mark);
  if (amount && why_not_float(amount->value) != nullptr) return quote(cell) + ' ' + why_not_float(amount->value);
  if (amount && amount->unit == "%" && table.options.percent == Percent::automatic) {
    return fmt::format(
        "{} could be {:g} or {:g}; give --percent points or --percent fraction, or leave the "
        "percentages out with {}",
        quote(cell), static_cast<double>(amount->value), static_cast<double>(amount->value / 100), columns);
  }
  if (amount && amount->is_known())
    return fmt::format("{} has another unit than the {} above it", quote(cell), quote(column_unit));
  if (is_any_number(cell)) {
    return fmt::format("{} is not a number with the decimal {} that the rest of the file uses", quote(cell),
                       table.decimal_mark == Decimal::comma ? "comma" : "point");
  }
  if (is_missing(cell)) return quote(cell) + " is not a number";
  if (amount) {
    return fmt::format("{} is not a number: delete the {} from it, or leave the column out with {}{}", quote(cell),
                       quote(amount->unit), columns, could_be_header ? fmt::format("; {}", header_hint) : "");
  }
  return fmt::format("{} is not a number ({})", quote(cell),
                     could_be_header ? header_hint : columns + " can leave a column out");
}

}  // namespace

NumberReader::NumberReader(const TextRows& table)
    : table_(table), numbers_(table.used.size()), units_(table.used.size()) {}

std::span<const Exact> NumberReader::read(const Row& row) {
  const Percent percent = table_.options.percent;
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    const Amount amount = parse_amount(row.cells[table_.used[i]], table_.decimal_mark).value_or(Amount{no_number, ""});
    const bool is_percent = amount.unit == "%";
    if (units_[i].empty() && amount.is_known()) units_[i] = amount.unit;
    const bool is_good = why_not_float(amount.value) == nullptr && (amount.unit.empty() || amount.unit == units_[i]) &&
                         (!is_percent || percent != Percent::automatic);
    numbers_[i] = is_good ? amount.value : no_number;
    if (is_percent && percent == Percent::fraction) numbers_[i] /= 100;
  }
  return numbers_;
}

void NumberReader::require_numbers(const Row& row, bool is_first) const {
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    if (!std::isnan(numbers_[i])) continue;
    const std::size_t column = table_.used[i];
    const std::string cause = why_no_number(table_, row.cells[column], units_[i], is_first && !table_.has_header());
    throw table_.file.error(fmt::format("line {}, column {}: {}", row.line, table_.name_of(column), cause));
  }
}

}  // namespace gpulab
