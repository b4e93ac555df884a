// A user's table of numbers, from text, .npy or .fvecs. docs/files.md says what is accepted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace gpulab {

enum class Separator : std::uint8_t { automatic, comma, semicolon, tab, space };
enum class Decimal : std::uint8_t { automatic, point, comma };
enum class Header : std::uint8_t { automatic, yes, no };

struct TableOptions {
  std::vector<std::string> columns;  // "3", "4-7" or a name; none means every numeric column
  Separator separator = Separator::automatic;
  Decimal decimal = Decimal::automatic;
  Header header = Header::automatic;
};

struct Table {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;           // row by row, all finite
  std::vector<std::string> header;     // the name of every column in the file; empty where it has none
  std::vector<std::size_t> positions;  // where in the file each of our columns stands
  std::vector<double> rounding;        // for each, the most that a value changed on becoming a float
};

// At least one row and one column. Throws InputError, naming the file, the line and the cause.
Table read_table(const std::string& path, const TableOptions& options);

// For a lesson that works with differences: names the first column so far from 0 that float32 has blurred them.
void note_lost_digits(const Table& table);

// The positions that --columns means, in its order, among columns with these names. An unnamed column's name is empty.
std::vector<std::size_t> find_columns(const std::vector<std::string>& wanted, const std::vector<std::string>& names);

}  // namespace gpulab
