// The rows of data in a text table: past its title and header, and all of one width. Edge lists use it too.
#pragma once

#include <string>
#include <vector>

#include "io/input_file.hpp"
#include "io/row_splitter.hpp"

namespace gpulab {

class TextRows {
 public:
  // Throws InputError if the file has no rows of numbers.
  TextRows(const InputFile& file, const TableOptions& options);

  // False after the last row. Throws InputError for a row of another width.
  bool next(Row& row);

  // One for each column; empty where there is no header.
  const std::vector<std::string>& names() const { return names_; }
  bool has_header() const { return has_header_; }
  // pandas and R write the row numbers first, in a column with no name.
  bool starts_with_row_numbers() const;
  Decimal decimal_mark() const;

 private:
  const InputFile& file_;
  const TableOptions& options_;
  Separator separator_;
  RowSplitter splitter_;
  std::vector<std::string> names_;
  bool has_header_ = false;
  bool is_past_first_row_ = false;
  bool has_noted_comment_ = false;
};

}  // namespace gpulab
