#include "io/cells.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "io/input_file.hpp"

namespace gpulab {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Moves the digits at the front of `text` to the end of `plain`, and counts them.
std::size_t take_digits(std::string_view& text, std::string& plain) {
  const auto count =
      static_cast<std::size_t>(std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) - text.begin());
  plain += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

void take_sign(std::string_view& text, std::string& plain) {
  constexpr std::string_view typographic_minus = "\u2212";
  if (take(text, "-") || take(text, typographic_minus)) {
    plain += '-';
  } else {
    take(text, "+");
  }
}

}  // namespace

std::optional<double> parse_number(std::string_view cell, Decimal mark) {
  const std::string_view decimal_mark = mark == Decimal::comma ? "," : ".";
  const std::string_view thousands_mark = mark == Decimal::comma ? "." : ",";

  // The cell is rewritten in the one form that strtod reads. Given the cell itself, it would also take "0x1F".
  std::string plain;
  take_sign(cell, plain);
  const bool starts_with_zero = cell.starts_with('0');
  std::size_t digits = take_digits(cell, plain);
  if (digits >= 1 && digits <= 3 && !starts_with_zero) {
    while (take(cell, thousands_mark) || take(cell, "\u00A0") || take(cell, "\u202F")) {  // or a no-break space
      if (take_digits(cell, plain) != 3) return std::nullopt;
    }
  }
  if (take(cell, decimal_mark)) digits += take_digits(cell, plain += '.');
  if (digits == 0) return std::nullopt;
  if (take(cell, "e") || take(cell, "E")) {
    take_sign(cell, plain += 'e');
    if (take_digits(cell, plain) == 0) return std::nullopt;
  }
  return cell.empty() ? std::optional(std::strtod(plain.c_str(), nullptr)) : std::nullopt;
}

bool is_number(std::string_view cell) {
  return parse_number(cell, Decimal::point) || parse_number(cell, Decimal::comma);
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 18> marks{"",      "nan",   "na",       "n/a",    "null",    "none",
                                                   "?",     "inf",   "infinity", "#n/a",   "#div/0!", "#value!",
                                                   "#ref!", "#num!", "#name?",   "#null!", "#spill!", "#calc!"};
  if (!take(cell, "-")) take(cell, "+");
  return std::ranges::count(marks, lower_case(cell)) > 0;
}

}  // namespace gpulab
