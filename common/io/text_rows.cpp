#include "io/text_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "harness/terminal.hpp"
#include "io/cells.hpp"
#include "io/dialect.hpp"

namespace gpulab {
namespace {

bool has_number(const Row& row) { return std::ranges::any_of(row.cells, is_number); }
bool is_all_numbers(const Row& row) { return std::ranges::all_of(row.cells, is_number); }

// The width of most rows that hold numbers. In a tie, the earlier row sets it and the later one is ragged.
std::size_t usual_width(const std::vector<Row>& sample) {
  std::map<std::size_t, std::size_t> votes;
  for (const Row& row : sample) {
    if (has_number(row)) votes[row.cells.size()] += is_all_numbers(row) ? 3U : 2U;
  }
  return std::ranges::max(sample, {}, [&](const Row& row) { return votes[row.cells.size()]; }).cells.size();
}

// Tells the kinds of row apart, by what they hold in the columns where the data has numbers.
class RowKinds {
 public:
  explicit RowKinds(const std::vector<Row>& sample) : width_(usual_width(sample)) {
    std::vector<const Row*> rows;
    for (const Row& row : sample) {
      if (fits(row) && has_number(row)) rows.push_back(&row);
    }
    const std::span<const Row* const> later = std::span(rows).subspan(rows.size() / 2);
    for (std::size_t column = 0; column < width_; ++column) {
      const auto is_numeric = [column](const Row* row) { return is_number(row->cells[column]); };
      if (std::ranges::any_of(later, is_numeric)) numeric_columns_.push_back(column);
    }
  }

  std::size_t width() const { return width_; }
  bool fits(const Row& row) const { return row.cells.size() == width_; }

  bool is_data(const Row& row) const {
    return fits(row) && std::ranges::all_of(numeric_columns_, [&](std::size_t i) { return is_number(row.cells[i]); });
  }

  // Words, where the data has numbers. "NaN" and "1.5x" are not words: a row of them is broken data.
  bool is_header(const Row& row) const {
    const auto could_be_name = [&](std::size_t i) {
      return (i == 0 && row.cells[i].empty()) || (!is_number(row.cells[i]) && !is_missing(row.cells[i]));
    };
    const auto is_word = [&](std::size_t i) {
      return !row.cells[i].empty() && row.cells[i].find_first_of("0123456789+-.") != 0;
    };
    return fits(row) && std::ranges::all_of(numeric_columns_, could_be_name) &&
           std::ranges::any_of(numeric_columns_, is_word) && !is_padded_title(row);
  }

  // A spreadsheet fills a title's row up with empty cells.
  bool is_padded_title(const Row& row) const {
    return fits(row) && numeric_columns_.back() > 0 && !is_number(row.cells[0]) && !is_missing(row.cells[0]) &&
           std::all_of(row.cells.begin() + 1, row.cells.end(), [](std::string_view cell) { return cell.empty(); });
  }

 private:
  std::size_t width_;
  std::vector<std::size_t> numeric_columns_;
};

// The rows above the data.
struct Preamble {
  std::size_t titles = 0;
  bool has_header = false;
};

Preamble find_preamble(const std::vector<Row>& sample, const RowKinds& kinds, Header header) {
  Preamble preamble;
  for (const Row& row : sample) {
    // Numbers alone are a title only on the first line, where some programs put the table's size.
    const bool is_title = kinds.fits(row) ? kinds.is_padded_title(row) : preamble.titles == 0 || !is_all_numbers(row);
    if (!is_title) break;
    ++preamble.titles;
  }
  preamble.has_header = header == Header::yes;
  if (header != Header::automatic) return preamble;

  // Of several rows of words, such as group names over column names, the last one names the columns.
  for (std::size_t i = preamble.titles; i < sample.size() && !kinds.is_data(sample[i]); ++i) {
    if (kinds.is_header(sample[i])) preamble = {i, true};
    if (preamble.has_header && has_number(sample[i]) && !kinds.is_header(sample[i])) break;
  }
  return preamble;
}

// "width", "1,5", "2,25" is one column with decimal commas as plausibly as it is a title over two columns.
bool could_be_one_column(const std::vector<Row>& sample, const Preamble& preamble) {
  const auto is_two_integers = [](const Row& row) {
    return row.cells.size() == 2 && row.cells[0].find_first_not_of("-0123456789") == std::string_view::npos &&
           row.cells[1].find_first_not_of("0123456789") == std::string_view::npos;
  };
  return !preamble.has_header && preamble.titles > 0 && sample[preamble.titles - 1].cells.size() == 1 &&
         std::ranges::all_of(std::span(sample).subspan(preamble.titles), is_two_integers);
}

Separator choose_separator(const InputFile& file, const TableOptions& options) {
  if (options.separator != Separator::automatic) return options.separator;
  const Separator detected = detect_separator(file.text());
  // Told that commas are decimal marks, and with no quotes to protect them, commas cannot also separate.
  const bool commas_are_taken = options.decimal == Decimal::comma && file.bytes.find('"') == std::string::npos;
  return detected == Separator::comma && commas_are_taken ? Separator::semicolon : detected;
}

}  // namespace

TextRows::TextRows(const InputFile& file, const TableOptions& options)
    : file_(file), options_(options), separator_(choose_separator(file, options)), splitter_(file.text(), separator_) {
  const std::vector<Row> sample = splitter_.peek(sample_rows);
  if (!sample.empty() && sample.back().has_unclosed_quote) {
    throw file.error(sample.back().line, "a quote opens here and never closes");
  }
  if (std::ranges::none_of(sample, has_number)) {
    if (sample.empty()) throw file.error("it is empty but for comments and blank lines");
    throw file.error(sample.back().line,
                     fmt::format("{} is not a number, and no row holds one: a header alone? Cells must "
                                 "be separated by commas, semicolons, tabs or spaces",
                                 quote(sample.back().cells.front())));
  }

  const RowKinds kinds(sample);
  const Preamble preamble = find_preamble(sample, kinds, options.header);
  if (separator_ == Separator::comma && options.separator == Separator::automatic &&
      options.decimal == Decimal::automatic && could_be_one_column(sample, preamble)) {
    throw file.error(sample[preamble.titles].line,
                     "this could be two columns, or one with a decimal comma; give --separator comma for two, or "
                     "--decimal comma for one");
  }

  Row row;
  for (std::size_t i = 0; i < preamble.titles; ++i) {
    splitter_.next(row);
    print_note(fmt::format("{}: line {} is taken as a title and left out", file.path, row.line));
  }
  names_.resize(kinds.width());
  has_header_ = preamble.has_header && next(row);
  if (has_header_) names_.assign(row.cells.begin(), row.cells.end());
  if (splitter_.peek(1).empty()) throw file.error("it has a header and no rows");
}

bool TextRows::next(Row& row) {
  if (!splitter_.next(row)) return false;
  if (row.has_unclosed_quote) throw file_.error(row.line, "a quote opens here and never closes");
  if (row.cells.size() != names_.size()) {
    const bool may_be_decimals = separator_ == Separator::comma && std::max(row.cells.size(), names_.size()) == 2;
    throw file_.error(row.line, fmt::format("a ragged row: it has {} cell{}, and the table has {}{}", row.cells.size(),
                                            row.cells.size() == 1 ? "" : "s", names_.size(),
                                            may_be_decimals ? " (for decimal commas, give --decimal comma)" : ""));
  }
  return true;
}

bool TextRows::starts_with_row_numbers() const {
  const auto is_whole = [](const Row& row) {
    return row.cells[0].find_first_not_of("0123456789") == std::string_view::npos;
  };
  return has_header_ && names_.size() > 1 && names_[0].empty() &&
         std::ranges::all_of(splitter_.peek(sample_rows), is_whole);
}

Decimal TextRows::decimal_mark() const {
  return options_.decimal == Decimal::automatic ? detect_decimal_mark(splitter_, separator_, file_) : options_.decimal;
}

}  // namespace gpulab
