// Picks a text table's columns of data, where --columns has not.
//
// One number in a column makes it a column of numbers, in which every other cell is then an error. The opposite rule,
// that one word makes it text, would let a single typing mistake drop a whole column.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "harness/terminal.hpp"
#include "io/cells.hpp"
#include "io/text_rows.hpp"

namespace gpulab {
namespace {

using Positions = std::vector<std::size_t>;

// What all the cells of a column have in common.
struct Survey {
  void add(std::string_view cell, Decimal mark) {
    if (cell.empty() || (has_number && !is_whole)) return;
    is_blank = false;
    const std::optional<Amount> amount = parse_amount(cell, mark);
    const bool is_numeric = amount ? amount->is_known() : is_any_number(cell) || lower_case(cell) == "nan";
    has_word = has_word || (!amount && !is_missing(cell));
    has_number = has_number || is_numeric;
    has_other_unit = has_other_unit || (amount && !is_numeric && amount->is_measure());
    if (!amount || !is_numeric) return;
    const auto value = static_cast<double>(amount->value);
    is_whole = is_whole && amount->unit.empty() && value == std::floor(value);
    counts = counts && is_whole && (numbers == 0 || value == last + 1);
    rises = rises && is_whole && (numbers == 0 || value > last);
    last = value;
    ++numbers;
  }

  std::size_t numbers = 0;
  double last = 0;
  bool is_blank = true;
  bool has_word = false;
  bool has_number = false;
  bool has_other_unit = false;
  bool is_whole = true;
  bool rises = true;
  bool counts = true;  // it rises by ones
};

enum class Role : std::uint8_t { data, text, id, doubtful };

// Of a column of whole numbers.
Role role_by_name(const std::string& name, const Survey& column, bool is_leading) {
  const std::vector<std::string> words = words_of(name);
  // pandas and R write the row numbers first, with no name. Read back by pandas, they become "Unnamed: 0".
  if (words.empty() || name.starts_with("...")) return is_leading ? Role::id : Role::data;
  if (words[0] == "unnamed") return is_leading || column.counts ? Role::id : Role::doubtful;
  if (is_among(words.back(), "id rowid uid") || words[0] == "id") return Role::id;
  if (is_among(words.back(), "index idx no nr num number") && column.counts) return Role::id;
  const bool may_be_key = is_among(words.back(), "row rank no nr num number code key");
  if (may_be_key && column.rises && column.numbers > 1) return Role::doubtful;
  const bool may_name_things =
      is_among(words.back(), "index idx label class target cluster category species year date zip") ||
      words[0] == "zip" || words.back().ends_with("id");
  return may_name_things ? Role::doubtful : Role::data;
}

// A short table of whole numbers often starts 1, 2, 3 by chance, and so does a column called x.
bool may_number_the_rows(const TextRows& table, std::span<const Survey> columns, std::size_t i) {
  const std::vector<std::string>& names = table.names;
  const bool is_wide = table.numeric.size() > 2;
  if (i != table.numeric[0] || columns[i].numbers < 2) return false;
  if (i == 0 && table.may_start_with_row_numbers && (columns[i].counts || is_wide)) return true;
  const bool is_coordinate =
      is_among(names[i], "x x0 x1 a A") || (names[i] == "X" && i + 1 < names.size() && names[i + 1] == "Y");
  const bool are_all_whole = std::ranges::all_of(columns, &Survey::is_whole);
  const std::size_t fewest_rows = std::size_t{is_wide ? 3U : 5U} * (are_all_whole ? 2U : 1U);
  return columns[i].counts && columns[i].numbers >= fewest_rows && !is_coordinate;
}

// `is_leading`: it is the first, or follows an id or a column of labels that has no name.
Role role_of(const TextRows& table, std::span<const Survey> columns, std::size_t i, bool is_leading) {
  const Survey& column = columns[i];
  // 5 kg and 1.2k are no text. Taken for data, they are refused with their line.
  if (!column.has_number) return column.has_other_unit && !column.has_word ? Role::data : Role::text;
  if (!column.is_whole) return Role::data;
  const Role role = table.has_header() ? role_by_name(table.names[i], column, is_leading) : Role::data;
  return role == Role::data && may_number_the_rows(table, columns, i) ? Role::doubtful : role;
}

// The columns that are named as totals are, and that hold the sum of the others in every row.
Positions columns_of_totals(const TextRows& table, const Positions& data) {
  Positions totals = data;
  std::erase_if(totals, [&](std::size_t i) { return kind_of_label(table.names[i]) == Label::plain; });
  if (totals.empty()) return totals;
  table.for_each_text_row([&](const Row& row) {
    const auto number = [&](std::size_t i) {
      return parse_amount(row.cells[i], table.decimal_mark).value_or(Amount{}).value;
    };
    Exact sum = 0;
    for (const std::size_t i : data) sum += number(i);
    std::erase_if(totals, [&](std::size_t i) { return !agree(number(i), sum - number(i), sum_tolerance); });
  });
  return totals;
}

// "0-2,5", as --columns takes it.
std::string as_ranges(const Positions& columns) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < columns.size(); first = ++last) {
    while (last + 1 < columns.size() && columns[last + 1] == columns[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(columns[first])
                                   : fmt::format("{}-{}", columns[first], columns[last]));
  }
  return fmt::format("{}", fmt::join(ranges, ","));
}

InputError column_question(const TextRows& table, std::size_t column, const char* doubt, Positions others) {
  std::erase(others, column);
  Positions with = others;
  with.insert(std::ranges::lower_bound(with, column), column);
  const char* flag = table.options.columns_flag;
  const std::string cure = others.empty() ? fmt::format("name the columns of data with {}", flag)
                                          : fmt::format("give {0} {1} to leave it out, or {0} {2} to use it", flag,
                                                        as_ranges(others), as_ranges(with));
  return table.file.error(fmt::format("column {} {}, or could be data; {}", table.name_of(column), doubt, cure));
}

void say_left_out(const TextRows& table, const Positions& columns, const char* what) {
  constexpr std::size_t most_named = 20;
  std::vector<std::string> names;
  for (const std::size_t i : columns) {
    if (names.size() <= most_named) names.push_back(names.size() < most_named ? table.name_of(i) : "...");
  }
  if (names.empty()) return;
  print_note(fmt::format("{}: columns left out, as they hold {}: {}", table.file.path, what, fmt::join(names, ", ")));
}

}  // namespace

void choose_data_columns(TextRows& table) {
  std::vector<Survey> columns(table.width());
  table.most_rows = table.for_each_text_row([&](const Row& row) {
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].add(row.cells[i], table.decimal_mark);
  });

  std::map<Role, Positions> by_role;
  bool is_leading = true;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Role role = role_of(table, columns, i, is_leading);
    is_leading = role == Role::id || (role == Role::text && table.names[i].empty());
    if (!columns[i].is_blank || !table.names[i].empty()) by_role[role].push_back(i);
  }
  Positions& data = by_role[Role::data];
  Positions& doubtful = by_role[Role::doubtful];

  // A column that the lesson cannot do without is data, whatever it looks like.
  std::size_t needed = table.options.layout == Layout::two_columns ? 2 : 1;
  if (table.options.layout == Layout::square) needed = table.most_rows;
  if (data.empty() && doubtful.empty() && by_role[Role::id].size() == 1) data.swap(by_role[Role::id]);
  if (data.size() + doubtful.size() <= needed) {
    for (const std::size_t i : std::exchange(doubtful, {})) data.insert(std::ranges::lower_bound(data, i), i);
  }
  const Positions totals = data.size() > needed + 1 ? columns_of_totals(table, data) : Positions{};
  if (!totals.empty()) throw column_question(table, totals[0], "could be the total of the others", data);
  if (!doubtful.empty()) throw column_question(table, doubtful[0], "could number or label the rows", data);
  if (data.empty())
    throw table.file.error(
        fmt::format("no column holds numbers, other than ids; {} can name one", table.options.columns_flag));
  say_left_out(table, by_role[Role::text], "text");
  say_left_out(table, by_role[Role::id], "row numbers or ids");
  table.used = std::move(data);
}

}  // namespace gpulab
