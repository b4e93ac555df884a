// The reader of each table format. Each reads every column; read_table() then picks the ones that are wanted.
#pragma once

#include <algorithm>
#include <cmath>

#include "io/input_file.hpp"
#include "io/table.hpp"

namespace gpulab {

struct Column {
  float narrow(double value) {
    const auto kept = static_cast<float>(value);
    rounding = std::max(rounding, std::abs(value - kept));
    return kept;
  }

  std::string name;
  bool is_data = true;  // false for text, and for the row numbers that pandas and R write
  bool is_blank = false;
  // Its first bad cell. That is an error only if the column is used.
  std::string defect;
  std::size_t defect_row = 0;
  double rounding = 0;  // the most that narrow() has changed a value
};

struct WholeTable {
  std::vector<Column> columns;
  std::vector<float> values;  // row by row
};

WholeTable read_text_table(const InputFile& file, const TableOptions& options);
WholeTable read_npy(const InputFile& file);
WholeTable read_fvecs(const InputFile& file);

// Why a float cannot stand for this number, or null if it can.
const char* why_not_float(double value);

}  // namespace gpulab
