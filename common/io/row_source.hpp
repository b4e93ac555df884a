// A table in any format. It hands over one row at a time, so no second copy of the table is ever held.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>

#include "io/input_file.hpp"
#include "io/table.hpp"

namespace gpulab {

// A visitor of for_each_row() throws this. The source makes it an InputError that says where the number stands.
struct RefusedNumber : std::runtime_error {
  RefusedNumber(std::size_t place_in_row, const std::string& cause) : std::runtime_error(cause), place(place_in_row) {}

  std::size_t place;  // among the columns that are used
};

// It refers to the file and the options that it was opened with. Each function throws InputError.
struct RowSource {
  // Takes the numbers of one row, in the columns that are used.
  using Visit = std::function<void(std::span<const Exact>)>;

  virtual ~RowSource() = default;
  // Refuses the first number that a float cannot hold.
  virtual void for_each_row(const Visit& visit) const = 0;
  // A first look, at every `stride`-th row. It refuses no number, and gives NaN for a cell that holds none.
  virtual void preview(std::size_t stride, const Visit& visit) const = 0;

  std::size_t most_rows = 0;
  std::vector<std::string> names;  // of all the columns; empty where one has none
  std::vector<std::size_t> used;
};

// .npy, .fvecs, .ivecs and .bvecs. Null if the file is none of these.
std::unique_ptr<RowSource> open_binary_table(InputFile& file, const TableOptions& options);

// About what a reader keeps for each column: its name, its sums, and its cells in the first rows.
inline constexpr double bytes_per_column = 160;

// Why a float cannot stand for this number, or null if it can.
const char* why_not_float(Exact value);

}  // namespace gpulab
