#include "io/row_splitter.hpp"

#include <algorithm>

#include "io/cells.hpp"

namespace gpulab {
namespace {

char character_of(Separator separator) {
  if (separator == Separator::semicolon) return ';';
  if (separator == Separator::tab) return '\t';
  return separator == Separator::space ? ' ' : ',';
}

std::string_view trim(std::string_view cell) {
  while (cell.starts_with(' ') || cell.starts_with('\t')) cell.remove_prefix(1);
  while (cell.ends_with(' ') || cell.ends_with('\t')) cell.remove_suffix(1);
  return cell;
}

}  // namespace

RowSplitter::RowSplitter(std::string_view text, Separator separator, Quotes quotes)
    : text_(text), separator_(character_of(separator)), quotes_(quotes) {}

bool RowSplitter::at_line_end() const {
  return position_ == text_.size() || text_[position_] == '\n' || text_[position_] == '\r';
}

bool RowSplitter::at_separator() const {
  return !at_line_end() && (text_[position_] == separator_ || (separator_ == ' ' && text_[position_] == '\t'));
}

bool RowSplitter::at_comment() const {
  if (at_line_end() || (text_[position_] != '#' && text_[position_] != '%')) return false;
  // A spreadsheet's #N/A is a broken value. Taking its row for a comment would lose the row in silence.
  const std::string_view rest = text_.substr(position_);
  return !is_missing(rest.substr(0, rest.find_first_of(",; \t\r\n")));
}

void RowSplitter::skip_spaces() {
  while (!at_line_end() && (text_[position_] == ' ' || (text_[position_] == '\t' && separator_ != '\t'))) ++position_;
}

void RowSplitter::finish_line() {
  while (!at_line_end()) ++position_;
  position_ = std::min(text_.size(), position_ + (text_.substr(position_, 2) == "\r\n" ? 2 : 1));
  ++line_;
}

std::string_view RowSplitter::take_cell(Row& row) {
  skip_spaces();
  const std::size_t start = position_;
  if (quotes_ == Quotes::enclose_cells && text_.substr(position_, 1) == "\"") {
    ++row.quoted_cells;
    row.starts_quoted = row.starts_quoted || row.cells.empty();
    // Separators and line ends lose their meaning until the closing quote. A doubled quote does not close.
    do {
      const std::size_t quote = text_.find('"', position_ + 1);
      row.has_unclosed_quote = quote == std::string_view::npos;
      position_ = row.has_unclosed_quote ? text_.size() : quote + 1;
    } while (text_.substr(position_, 1) == "\"");
    line_ += static_cast<std::size_t>(std::ranges::count(text_.substr(start, position_ - start), '\n'));
  }
  while (!at_line_end() && !at_separator()) ++position_;
  const std::string_view cell = trim(text_.substr(start, position_ - start));
  return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"' ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

bool RowSplitter::next(Row& row) {
  row.comment_line_above = 0;
  while (position_ < text_.size()) {
    row.line = line_;
    row.cells.clear();
    row.quoted_cells = 0;
    row.starts_quoted = false;
    skip_spaces();
    if (at_comment() && row.comment_line_above == 0) row.comment_line_above = line_;
    for (bool has_more = !at_comment() && !at_line_end(); has_more;) {
      row.cells.push_back(take_cell(row));
      has_more = at_separator();
      if (has_more) ++position_;
      if (separator_ == ' ') {
        skip_spaces();
        has_more = !at_line_end();
      }
    }
    finish_line();
    // A row of separators alone is blank. A lone "" is not: that is how pandas writes a gap in a single column.
    if (row.cells.size() == 1 || !std::ranges::all_of(row.cells, &std::string_view::empty)) return true;
  }
  return false;
}

std::vector<Row> RowSplitter::peek(std::size_t count) const {
  RowSplitter ahead = *this;
  std::vector<Row> rows;
  for (Row row; rows.size() < count && ahead.next(row);) rows.push_back(row);
  return rows;
}

}  // namespace gpulab
