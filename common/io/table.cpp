#include "io/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "harness/terminal.hpp"
#include "io/pattern.hpp"
#include "io/text_rows.hpp"

namespace gpulab {
namespace {

std::unique_ptr<RowSource> open_any_format(InputFile& file, const TableOptions& options) {
  if (auto binary = open_binary_table(file, options)) return binary;
  if (file.has_matrix_banner()) {
    throw file.error(1, "this is a Matrix Market file, which only bfs reads; save the matrix itself as CSV or .npy");
  }
  file.read_rest_as_text();
  return std::make_unique<TextRows>(file, options);
}

// It passes over a bad row, so that for_each_row() can name the first.
void preview_good_rows(const RowSource& source, std::size_t stride, const RowSource::Visit& visit) {
  source.preview(stride, [&](std::span<const Exact> row) {
    if (std::ranges::none_of(row, why_not_float)) visit(row);
  });
}

constexpr Exact far = 8;

// A column's median, if its values lie much closer to that than to 0, and else 0. A few outliers move neither.
std::vector<Exact> distant_medians(const RowSource& source) {
  constexpr std::size_t most_rows = 64;
  constexpr std::size_t most_cells = 1 << 20;
  const std::size_t columns = source.used.size();
  const std::size_t rows = std::clamp<std::size_t>(most_cells / columns, 2, most_rows);
  std::vector<Exact> sample;
  // An odd stride, as rows of two kinds often take turns.
  preview_good_rows(source, source.most_rows / rows | 1U,
                    [&](std::span<const Exact> row) { sample.insert(sample.end(), row.begin(), row.end()); });

  std::vector<Exact> origin(columns);
  std::vector<Exact> sorted(sample.size() / columns);
  for (std::size_t column = 0; column < columns && !sorted.empty(); ++column) {
    for (std::size_t row = 0; row < sorted.size(); ++row) sorted[row] = sample[row * columns + column];
    std::ranges::sort(sorted);
    const Exact median = sorted[sorted.size() / 2];
    for (Exact& value : sorted) value = std::abs(value - median);
    std::ranges::sort(sorted);
    if (std::abs(median) > far * sorted[sorted.size() / 2]) origin[column] = median;
  }
  return origin;
}

// Moving a column would blur any values that do lie near 0. That is harmless only if they are all one value, such as a
// 0 that stands for a gap.
std::vector<Exact> choose_origin(const RowSource& source) {
  std::vector<Exact> origin = distant_medians(source);
  if (std::ranges::all_of(origin, [](Exact value) { return value == 0; })) return origin;
  std::vector<std::optional<Exact>> near_zero(origin.size());
  preview_good_rows(source, 1, [&](std::span<const Exact> row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (far * std::abs(row[column]) >= std::abs(origin[column])) continue;
      if (std::exchange(near_zero[column], row[column]).value_or(row[column]) != row[column]) origin[column] = 0;
    }
  });
  return origin;
}

Table round_to_float(RowSource& source, std::vector<Exact> origin, const InputFile& file) {
  const double cells = static_cast<double>(source.most_rows) * static_cast<double>(source.used.size());
  file.require_room_beside(cells * sizeof(float));
  Table table{0, source.used.size(), {}, {}, std::move(origin), {}, source.used};
  table.origin.resize(table.columns);
  table.values.reserve(source.most_rows * table.columns);

  bool has_rounded = false;
  source.for_each_row([&](std::span<const Exact> row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const auto value = static_cast<double>(row[column] - table.origin[column]);
      if (why_not_float(value) != nullptr) throw file.error("its values lie too far apart for float32; rescale them");
      if (!has_rounded && static_cast<float>(value) != value) {
        file.require_room_beside(cells * (sizeof(float) + sizeof(double)));
        table.before_rounding.reserve(table.values.capacity());
        table.before_rounding.assign(table.values.begin(), table.values.end());
        has_rounded = true;
      }
      table.values.push_back(static_cast<float>(value));
      if (has_rounded) table.before_rounding.push_back(value);
    }
    ++table.rows;
  });
  if (table.rows == 0) throw file.error("it has no row of data");
  table.header = std::move(source.names);
  return table;
}

std::size_t find_by_name(const std::string& wanted, const std::vector<std::string>& names) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> in_any_case;
  std::vector<std::string> known;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    if (names[i] == wanted) exact.push_back(i);
    if (lower_case(names[i]) == lower_case(wanted)) in_any_case.push_back(i);
    known.push_back(quote(names[i]));
  }
  const std::vector<std::size_t>& matches = exact.empty() ? in_any_case : exact;
  if (matches.size() == 1) return matches.front();
  if (matches.size() > 1) {
    throw InputError(
        fmt::format("columns {} are all named {}; give a number", fmt::join(matches, ", "), quote(wanted)));
  }
  throw InputError(fmt::format("no column is named {}; {}", quote(wanted),
                               known.empty() ? "there is no header, so give numbers, counted from 0"
                                             : fmt::format("the names are {}", fmt::join(known, ", "))));
}

}  // namespace

const char* why_not_float(Exact value) {
  if (std::isnan(value)) return "is not a number";
  return std::abs(value) > std::numeric_limits<float>::max() ? "is too large for float32" : nullptr;
}

std::vector<std::size_t> find_columns(const std::vector<std::string>& wanted, const std::vector<std::string>& names) {
  std::vector<std::size_t> positions;
  for (const std::string& item : wanted) {
    const auto range = find_pattern(item, R"(^(\d{1,18})(?:-(\d{1,18}))?$)");
    const std::size_t first = range ? std::stoull(range->at(1)) : 0;
    const std::size_t last = range && !range->at(2).empty() ? std::stoull(range->at(2)) : first;
    // A name such as 2024 counts as a name where it cannot be a position.
    if (!range || (last >= names.size() && std::ranges::count(names, item) > 0)) {
      positions.push_back(find_by_name(item, names));
      continue;
    }
    if (first > last) throw InputError(fmt::format("the column range {} runs backwards", item));
    if (last >= names.size()) {
      throw InputError(fmt::format("there is no column {}; counted from 0, the last is {}", last, names.size() - 1));
    }
    for (std::size_t position = first; position <= last; ++position) positions.push_back(position);
  }
  return positions;
}

Table read_table(const std::string& path, const TableOptions& options) {
  InputFile file(path, options.max_memory);
  return read_table(file, options);
}

Table read_table(InputFile& file, const TableOptions& options) {
  return round_to_float(*open_any_format(file, options), {}, file);
}

Table read_points(const std::string& path, const TableOptions& options, const std::vector<Exact>& origin) {
  InputFile file(path, options.max_memory);
  const std::unique_ptr<RowSource> source = open_any_format(file, options);
  return round_to_float(*source, origin.empty() ? choose_origin(*source) : origin, file);
}

std::vector<std::int32_t> read_whole_numbers(const std::string& path, const TableOptions& options,
                                             const Objection& object) {
  InputFile file(path, options.max_memory);
  const std::unique_ptr<RowSource> source = open_any_format(file, options);
  const std::size_t columns = source->used.size();
  file.require_room_beside(static_cast<double>(source->most_rows) * static_cast<double>(columns) *
                           sizeof(std::int32_t));
  std::vector<std::int32_t> numbers;
  numbers.reserve(source->most_rows * columns);
  source->for_each_row([&](std::span<const Exact> row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i] != std::trunc(row[i])) throw RefusedNumber(i, "is not a whole number");
      if (row[i] < INT32_MIN || row[i] > INT32_MAX)
        throw RefusedNumber(i, fmt::format("does not fit in 32 bits, which hold {} to {}", INT32_MIN, INT32_MAX));
      numbers.push_back(static_cast<std::int32_t>(row[i]));
      if (const std::optional<std::string> cause = object(numbers.back())) throw RefusedNumber(i, *cause);
    }
  });
  if (numbers.empty()) throw file.error("it has no row of data");
  if (columns > 1 && numbers.size() > columns)
    print_note(fmt::format("{}: its {} columns make one list, row by row; --columns can choose one", path, columns));
  return numbers;
}

}  // namespace gpulab
