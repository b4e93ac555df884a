// Keeps a table's own totals and means from being counted as rows of its data.
//
// There are two signs of such a row: its label, and that its numbers follow from the other rows. With both, it is left
// out. With one, the user is asked.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/terminal.hpp"
#include "io/cells.hpp"
#include "io/text_rows.hpp"

namespace gpulab {
namespace {

constexpr std::string_view sure_words =
    "total totals subtotal sum mean gesamt summe insgesamt gesamtergebnis zwischensumme totale totaal somme suma "
    "Итого итого 合计 合計 总计 Σ";
constexpr std::string_view statistics = "min minimum median sd std stdev stddev variance count";
constexpr std::string_view suspect_words = "all overall average avg world max maximum";

constexpr Exact mean_tolerance = 2e-2L;  // a mean is shown with fewer digits than a sum
constexpr Exact no_tolerance = 1e-9L;

// What the rows of data so far have in one column.
struct ColumnTotals {
  Exact sum = 0;
  Exact section_sum = 0;  // since the last summary
  Exact greatest = -HUGE_VALL;
  std::size_t non_zero = 0;
};

struct LabelledRow {
  std::size_t line = 0;
  std::string_view text;
  Label label = Label::plain;
  std::vector<Exact> numbers;
};

// One pass over the table.
class TotalsFilter {
 public:
  explicit TotalsFilter(const TextRows& table) : table_(table), columns_(table.used.size()) {
    // A row's label stands in one of its first cells that hold no data.
    constexpr std::size_t first_cells = 8;
    for (std::size_t i = 0; i < std::min(table.width(), first_cells); ++i) {
      if (std::ranges::count(table.used, i) == 0) label_columns_.push_back(i);
    }
  }

  // Visits the rows of data. Returns the first or the last of them if it proves to be a summary after all.
  std::optional<LabelledRow> read(std::size_t line_to_skip, const RowSource::Visit& visit) {
    NumberReader reader(table_);
    LabelledRow first;
    LabelledRow last;
    table_.for_each_text_row([&](const Row& row) {
      const std::span<const Exact> numbers = reader.read(row);
      if (row.line == line_to_skip) return;
      const Label label = label_of(row);
      if (label >= Label::suspect && is_summary(row, label, numbers)) return end_section(row);
      reader.require_numbers(row, rows_ == 0);
      add(numbers);
      last.line = row.line;
      last.text = row.text;
      last.label = label;
      last.numbers.assign(numbers.begin(), numbers.end());
      if (rows_ == 1) first = last;
      try {
        visit(numbers);
      } catch (const RefusedNumber& refused) {
        const std::size_t column = table_.used[refused.place];
        throw table_.file.error(fmt::format("line {}, column {}: {} {}", row.line, table_.name_of(column),
                                            quote(row.cells[column]), refused.what()));
      }
    });
    if (sums_up_the_others(last)) return last;
    return sums_up_the_others(first) ? std::optional(first) : std::nullopt;
  }

  std::vector<std::size_t> lines_left_out;

 private:
  // It is a weak sign too if a row differs from the one before by having no label, or by a blank line above it.
  Label label_of(const Row& row) {
    Label label = Label::plain;
    bool has_label = false;
    for (const std::size_t i : label_columns_) {
      has_label = has_label || !row.cells[i].empty();
      label = std::max(label, kind_of_label(row.cells[i]));
    }
    const bool stands_apart = (had_label_ && !has_label) || (had_no_gap_ && !row.passed_over.empty());
    had_label_ = has_label;
    had_no_gap_ = row.passed_over.empty();
    return std::max(label, stands_apart ? Label::weak : Label::plain);
  }

  enum class Match : std::uint8_t { none, some, all };

  // In how many columns the row has the sum. A gap, or a sum of 0, shows nothing.
  Match match(std::span<const Exact> numbers, Exact ColumnTotals::* sum) const {
    bool has_same = false;
    bool has_other = false;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (std::isnan(numbers[i]) || (numbers[i] == 0 && columns_[i].*sum == 0)) continue;
      (agree(numbers[i], columns_[i].*sum, sum_tolerance) ? has_same : has_other) = true;
    }
    if (!has_same) return Match::none;
    return has_other ? Match::some : Match::all;
  }

  // Of a row whose label suggests it, by the rows above it.
  bool is_summary(const Row& row, Label label, std::span<const Exact> numbers) const {
    if (table_.options.totals == Choice::no) return false;
    // One row is the same as the next too easily, until the table is known to have sections.
    const Match with_all = rows_ > 1 ? match(numbers, &ColumnTotals::sum) : Match::none;
    if (with_all == Match::all) return true;
    if (!lines_left_out.empty() && match(numbers, &ColumnTotals::section_sum) == Match::all) return true;
    const bool are_maxima = rows_ > 1 && std::ranges::equal(numbers, columns_, {}, {}, &ColumnTotals::greatest);
    const bool is_likely = label == Label::sure || with_all == Match::some || are_maxima;
    if (is_likely && table_.options.totals == Choice::automatic)
      throw table_.file.question(row.line, row.text, "a row of totals or means", "--totals");
    return is_likely;
  }

  void end_section(const Row& summary) {
    lines_left_out.push_back(summary.line);
    for (ColumnTotals& column : columns_) column.section_sum = 0;
  }

  void add(std::span<const Exact> numbers) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      columns_[i].sum += numbers[i];
      columns_[i].section_sum += numbers[i];
      columns_[i].greatest = std::max(columns_[i].greatest, numbers[i]);
      columns_[i].non_zero += numbers[i] != 0 ? 1U : 0U;
    }
    ++rows_;
  }

  bool sums_up_the_others(const LabelledRow& row) const {
    const bool has_label = row.label != Label::plain;
    if (rows_ < 3) return false;
    if (!has_label && !lines_left_out.empty()) return false;  // this table labels its summaries
    // Short sums such as 1 + 2 = 3 are common by chance, and more so in a bare list, which seldom has a total.
    const std::size_t fewest_addends = table_.has_header() || !label_columns_.empty() ? 3 : 4;
    const bool is_expected = has_label || table_.options.totals == Choice::yes;
    bool are_sums = true;
    bool are_means = has_label;
    bool is_telling = is_expected;
    for (std::size_t i = 0; i < row.numbers.size(); ++i) {
      const Exact others = columns_[i].sum - row.numbers[i];
      are_sums = are_sums && agree(row.numbers[i], others, is_expected ? sum_tolerance : no_tolerance);
      are_means = are_means && agree(row.numbers[i] * static_cast<Exact>(rows_ - 1), others, mean_tolerance);
      is_telling = is_telling || (columns_[i].non_zero > fewest_addends && row.numbers[i] != 0);
    }
    return is_telling && (are_sums || are_means);
  }

  const TextRows& table_;
  std::vector<std::size_t> label_columns_;
  std::vector<ColumnTotals> columns_;
  std::size_t rows_ = 0;
  bool had_label_ = false;  // the row before
  bool had_no_gap_ = false;
};

}  // namespace

bool agree(Exact found, Exact expected, Exact tolerance) {
  return std::abs(found - expected) <= tolerance * std::abs(expected);
}

Label kind_of_label(std::string_view cell) {
  constexpr std::size_t longest = 40;
  const std::vector<std::string> words = words_of(cell.substr(0, longest));
  const auto is_sure = [](const std::string& word) { return is_among(word, sure_words); };
  const auto is_suspect = [](const std::string& word) { return is_among(word, suspect_words); };
  if (words.size() == 1 && (is_sure(words[0]) || is_among(words[0], statistics))) return Label::sure;
  if (words.size() > 1 && is_among(words.back(), "total subtotal")) return Label::sure;
  if (std::ranges::any_of(words, is_sure) || (words.size() == 1 && is_suspect(words[0]))) return Label::suspect;
  return std::ranges::any_of(words, is_suspect) ? Label::weak : Label::plain;
}

void read_without_totals(const TextRows& table, const RowSource::Visit& visit) {
  const Choice has_totals = table.options.totals;
  // That the first or the last row sums up the others shows only at the end. If the user has said that there is such
  // a row, a trial finds it.
  std::optional<LabelledRow> known;
  if (has_totals == Choice::yes) known = TotalsFilter(table).read(0, [](std::span<const Exact>) {});
  TotalsFilter filter(table);
  const std::optional<LabelledRow> found = filter.read(known ? known->line : 0, visit);
  if (found && has_totals == Choice::automatic)
    throw table.file.question(found->line, found->text, "a row of totals or means", "--totals");

  std::vector<std::size_t>& lines = filter.lines_left_out;
  if (known) lines.push_back(known->line);
  if (lines.empty() && has_totals == Choice::yes)
    throw table.file.error("--totals yes finds no row of totals in it; put # before any such row");
  if (lines.empty()) return;
  print_note(fmt::format("{}: line {} is a row of totals, and is left out{}", table.file.path, lines.back(),
                         lines.size() > 1 ? fmt::format(", as are {} more", lines.size() - 1) : ""));
}

}  // namespace gpulab
