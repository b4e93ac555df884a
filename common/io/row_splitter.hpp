// Cuts text into rows and cells. It passes over comments and blank rows, and knows nothing of what cells mean.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace gpulab {

struct Row {
  std::size_t line = 0;                 // where it starts, counted from 1
  std::vector<std::string_view> cells;  // without the spaces or quotes around them
  std::size_t quoted_cells = 0;
  bool starts_quoted = false;
  bool has_unclosed_quote = false;
  std::size_t comment_line_above = 0;  // the first comment since the row before, if there is one
};

// In a format that has no quoting, a stray " in a comment must not swallow the lines after it.
enum class Quotes : std::uint8_t { enclose_cells, are_plain };

class RowSplitter {
 public:
  RowSplitter(std::string_view text, Separator separator, Quotes quotes = Quotes::enclose_cells);

  // False at the end of the text. `row` is reused, to spare an allocation for each line.
  bool next(Row& row);

  // The text that has not been read yet, and the number of its first line.
  std::string_view rest() const { return text_.substr(position_); }
  std::size_t line() const { return line_; }

  // The first rows from here on, without moving on.
  std::vector<Row> peek(std::size_t count) const;

 private:
  bool at_line_end() const;
  bool at_separator() const;
  bool at_comment() const;
  void skip_spaces();
  void finish_line();
  std::string_view take_cell(Row& row);

  std::string_view text_;
  char separator_;
  Quotes quotes_;
  std::size_t position_ = 0;
  std::size_t line_ = 1;
};

}  // namespace gpulab
