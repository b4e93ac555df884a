// A user's table of numbers, from a text file or a binary one. docs/files.md says what is accepted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gpulab {

// A number as the file has it. A double would drop the last digits of a time in nanoseconds.
using Exact = long double;

enum class Separator : std::uint8_t { automatic, comma, semicolon, tab, space, none };
enum class Decimal : std::uint8_t { automatic, point, comma };
enum class Percent : std::uint8_t { automatic, points, fraction };
enum class Choice : std::uint8_t { automatic, yes, no };

// What a lesson needs of a table, which can rule out one of two readings. In a list of numbers, 1,5 is as likely to be
// one number as two. Where exactly two columns are needed and there are two, neither is an id. Nor is any column
// that it takes to make a square.
enum class Layout : std::uint8_t { rows, list, two_columns, square };

struct TableOptions {
  TableOptions as(Layout needed) const {
    TableOptions options = *this;
    options.layout = needed;
    return options;
  }

  // NOLINTNEXTLINE(readability-redundant-member-init): so that a list of initialisers may leave it out
  std::vector<std::string> columns = {};  // "3", "4-7" or a name; none means every column of data
  Separator separator = Separator::automatic;
  Decimal decimal = Decimal::automatic;
  Percent percent = Percent::automatic;
  Choice header = Choice::automatic;
  Choice comments = Choice::automatic;
  Choice totals = Choice::automatic;
  std::optional<std::size_t> skip_lines = std::nullopt;
  std::optional<std::size_t> max_memory = std::nullopt;
  Layout layout = Layout::rows;
  const char* columns_flag = "--columns";  // what a message tells the user to give, to set `columns`
};

struct Table {
  // values[i] before it was rounded to float32.
  double unrounded(std::size_t i) const { return before_rounding.empty() ? values[i] : before_rounding[i]; }

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;            // row by row, all finite
  std::vector<double> before_rounding;  // empty if float32 holds every value exactly
  std::vector<Exact> origin;            // for each column, what was subtracted from the file's numbers
  std::vector<std::string> header;      // the name of every column in the file; empty where it has none
  std::vector<std::size_t> positions;   // where in the file each of our columns stands
};

// At least one row and one column. Throws InputError, naming the file, the line and the cause.
Table read_table(const std::string& path, const TableOptions& options);

// For a lesson that has first looked at the file's opening bytes, as a pipe can be opened only once.
struct InputFile;
Table read_table(InputFile& file, const TableOptions& options);

// The same, for a lesson that needs only the distances between the rows. A column that lies far from 0, as times and
// map coordinates do, is moved to 0 before it is rounded, so that float32's seven digits are spent on its differences.
// Two files that belong together must be moved alike, so the second is given the `origin` of the first.
Table read_points(const std::string& path, const TableOptions& options, const std::vector<Exact>& origin = {});

// Every number of a table, row by row, for a lesson that computes in 32-bit whole numbers. Nothing is rounded: any
// other number is refused. `object` sees each number in turn, and may refuse it too, by giving the rest of a sentence
// about it.
using Objection = std::function<std::optional<std::string>(std::int32_t)>;
std::vector<std::int32_t> read_whole_numbers(const std::string& path, const TableOptions& options,
                                             const Objection& object);

// The positions that --columns means, in its order, among columns with these names. An unnamed column's name is empty.
std::vector<std::size_t> find_columns(const std::vector<std::string>& wanted, const std::vector<std::string>& names);

}  // namespace gpulab
