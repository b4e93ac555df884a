#include "io/print.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ostream>

namespace gpulab {
namespace {

// Calls show(i) for every i of a short range, and for the first and last few of a long one.
template <class Show>
void show_ends(std::ostream& out, std::size_t count, std::size_t each_end, const char* gap, Show show) {
  for (std::size_t i = 0; i < count; ++i) {
    if (i == each_end && count > 2 * each_end + 1) {
      out << gap;
      i = count - each_end;
    }
    show(i);
  }
}

// The float goes in by way of its shortest digits, so that 100 + 0.1 is not shown as 100.10000000149.
std::string number_text(float value, Exact origin) {
  std::string digits = fmt::format("{}", value);
  if (origin == 0) return digits;
  // 16 digits hide the rounding of a float64 origin, and a time in nanoseconds has 19 before its point.
  const Exact sum = origin + std::strtold(digits.c_str(), nullptr);
  return std::abs(sum) >= 1e15L && std::abs(sum) < 1e19L ? fmt::format("{:.0f}", sum) : fmt::format("{:.16g}", sum);
}

std::string cell(float value, Exact origin = 0) {
  return origin == 0 ? fmt::format(" {:>10.7g}", value) : fmt::format(" {:>10}", number_text(value, origin));
}
std::string cell(std::uint32_t value, Exact /*origin*/ = 0) { return fmt::format(" {:>10}", value); }
std::string cell(std::int32_t value, Exact /*origin*/ = 0) { return fmt::format(" {:>11}", value); }

}  // namespace

template <class T>
void print_array(std::ostream& out, const std::string& name, std::span<const T> values, std::size_t columns,
                 std::span<const Exact> origin) {
  if (columns == 0) {
    // A vector goes five to a line, each line led by the index of its first element.
    constexpr std::size_t per_line = 5;
    out << fmt::format("{} ({})\n", name, values.size());
    show_ends(out, (values.size() + per_line - 1) / per_line, 2, "        ...\n", [&](std::size_t line) {
      out << fmt::format("{:>11}:", line * per_line);
      for (std::size_t i = line * per_line; i < std::min(values.size(), (line + 1) * per_line); ++i)
        out << cell(values[i]);
      out << '\n';
    });
    return;
  }
  out << fmt::format("{} ({} by {})\n", name, values.size() / columns, columns);
  show_ends(out, values.size() / columns, 5, "        ...\n", [&](std::size_t row) {
    show_ends(out, columns, 3, " ...", [&](std::size_t column) {
      out << cell(values[row * columns + column], origin.empty() ? 0 : origin[column]);
    });
    out << '\n';
  });
}

template void print_array(std::ostream&, const std::string&, std::span<const float>, std::size_t,
                          std::span<const Exact>);
template void print_array(std::ostream&, const std::string&, std::span<const std::uint32_t>, std::size_t,
                          std::span<const Exact>);
template void print_array(std::ostream&, const std::string&, std::span<const std::int32_t>, std::size_t,
                          std::span<const Exact>);

std::string csv_text(std::string_view text) {
  // A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

void write_rows(std::ostream& out, std::span<const float> values, std::size_t columns, std::span<const Exact> origin) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    out << number_text(values[i], origin.empty() ? 0 : origin[i % columns]) << ((i + 1) % columns == 0 ? '\n' : ',');
  }
}

}  // namespace gpulab
