// NumPy's .npy, and the .fvecs, .ivecs and .bvecs of nearest-neighbour benchmarks.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "io/cells.hpp"
#include "io/pattern.hpp"
#include "io/row_source.hpp"

namespace gpulab {
namespace {

// Byte by byte, so that neither alignment nor this machine's byte order matters.
std::uint64_t load_bits(std::string_view bytes, bool is_big_endian = false) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = bits << 8 | static_cast<unsigned char>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

double decode_float16(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? HUGE_VAL : std::nan("");
  return bits >> 15 == 0 ? magnitude : -magnitude;
}

struct NumberType {
  char kind = 'f';  // NumPy's letters: float, signed integer, unsigned integer, boolean
  std::size_t size = 4;
  bool is_big_endian = false;

  Exact decode(std::string_view bytes) const {
    const std::uint64_t bits = load_bits(bytes.substr(0, size), is_big_endian);
    if (kind == 'f' && size == 2) return decode_float16(bits);
    if (kind == 'f' && size == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    if (kind == 'f') return std::bit_cast<double>(bits);
    if (kind != 'i') return static_cast<Exact>(bits);
    const std::size_t unused_bits = 64 - 8 * size;
    return static_cast<Exact>(static_cast<std::int64_t>(bits << unused_bits) >> unused_bits);
  }
};

// Every format here is a grid of numbers of one type, with so many bytes from one row or column to the next.
struct NumberGrid {
  std::string_view bytes;
  NumberType type;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t row_step = 0;
  std::size_t column_step = 0;
};

class BinaryRows final : public RowSource {
 public:
  BinaryRows(const NumberGrid& grid, const InputFile& file, const TableOptions& options) : grid_(grid), file_(file) {
    file.require_room_beside(bytes_per_column * static_cast<double>(grid.columns));
    most_rows = grid.rows;
    names.resize(grid.columns);
    used.resize(grid.columns);
    std::iota(used.begin(), used.end(), 0);
    if (!options.columns.empty()) used = find_columns(options.columns, names);
  }

  void preview(std::size_t stride, const Visit& visit) const override {
    std::vector<Exact> values(used.size());
    for (std::size_t row = 0; row < grid_.rows; row += stride) {
      for (std::size_t i = 0; i < used.size(); ++i)
        values[i] = grid_.type.decode(grid_.bytes.substr(row * grid_.row_step + used[i] * grid_.column_step));
      visit(values);
    }
  }

  void for_each_row(const Visit& visit) const override {
    std::size_t row = 0;
    preview(1, [&](std::span<const Exact> values) {
      const auto error_at = [&](std::size_t i, const char* why) {
        return file_.error(
            fmt::format("row {}, column {} (from 0): {} {}", row, used[i], static_cast<double>(values[i]), why));
      };
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (const char* why = why_not_float(values[i])) throw error_at(i, why);
      }
      try {
        visit(values);
      } catch (const RefusedNumber& refused) {
        throw error_at(refused.place, refused.what());
      }
      ++row;
    });
  }

 private:
  NumberGrid grid_;
  const InputFile& file_;
};

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }
NumberGrid parse_npy_header(const std::string& text, const InputFile& file) {
  const auto type = find_pattern(text, R"(['"]descr['"]: *['"]([<>|=])(f[248]|[iu][1248]|b1)['"])");
  if (!type) throw file.error("its elements are not plain numbers; save it with astype('float32')");
  const auto order = find_pattern(text, R"(['"]fortran_order['"]: *(True|False))");
  if (!order) throw file.error("its header does not say whether it is in C or Fortran order");
  const auto shape = find_pattern(text, R"(['"]shape['"]: *\((?:(\d{1,18})L?,? *)(?:(\d{1,18})L?,? *)?\))");
  if (!shape) throw file.error("its array does not have one or two dimensions; reshape it into rows and columns");
  const auto size = static_cast<std::size_t>(type->at(2)[1] - '0');
  const std::size_t rows = std::stoull(shape->at(1));
  const std::size_t columns = shape->at(2).empty() ? 1 : std::stoull(shape->at(2));
  const bool is_column_major = order->at(1) == "True";
  return {.bytes = {},
          .type = {type->at(2)[0], size, type->at(1) == ">"},
          .rows = rows,
          .columns = columns,
          .row_step = is_column_major ? size : columns * size,
          .column_step = is_column_major ? rows * size : size};
}

NumberGrid npy_grid(const InputFile& file) {
  // Six bytes of magic, two of version, the header's length, the header, the elements.
  const std::string_view bytes = file.bytes;
  if (!bytes.starts_with("\x93NUMPY")) throw file.error("it does not start as a .npy file does");
  if (bytes.size() < 12) throw file.error("it is cut short inside its header");
  const std::size_t length_size = bytes[6] == 1 ? 2 : 4;
  const std::size_t header_start = 8 + length_size;
  const std::size_t header_size = load_bits(bytes.substr(8, length_size));
  if (header_size > bytes.size() - header_start) throw file.error("it is cut short inside its header");

  constexpr std::size_t longest_dictionary = 1000;  // the rest is padding
  NumberGrid grid = parse_npy_header(file.bytes.substr(header_start, std::min(header_size, longest_dictionary)), file);
  if (grid.rows == 0 || grid.columns == 0) throw file.error("its array is empty");

  grid.bytes = bytes.substr(header_start + header_size);
  const double claimed =
      static_cast<double>(grid.rows) * static_cast<double>(grid.columns) * static_cast<double>(grid.type.size);
  if (claimed != static_cast<double>(grid.bytes.size())) {
    throw file.error(fmt::format("its header claims {} by {} elements, which need {:.0f} bytes, but it holds {}",
                                 grid.rows, grid.columns, claimed, grid.bytes.size()));
  }
  return grid;
}

NumberGrid vecs_grid(const InputFile& file) {
  // Each vector is its length, as a 32-bit integer, and then that many floats, integers or bytes.
  constexpr std::size_t word = 4;
  const char letter = file.extension()[1];
  const NumberType type = letter == 'b' ? NumberType{'u', 1} : NumberType{letter, word};
  const std::string_view bytes = file.bytes;
  const std::size_t columns = load_bits(bytes.substr(0, word));
  if (columns == 0) throw file.error("its first vector has no elements");

  const std::size_t row_bytes = word + type.size * columns;
  for (std::size_t start = 0; start < bytes.size(); start += row_bytes) {
    const std::size_t length = load_bits(bytes.substr(start, word));
    if (length != columns) {
      throw file.error(
          fmt::format("vector {} has {} elements, and the first has {}", start / row_bytes, length, columns));
    }
    if (bytes.size() - start < row_bytes) {
      throw file.error(fmt::format("it is cut short: vector {} needs {} bytes, and {} are left", start / row_bytes,
                                   row_bytes, bytes.size() - start));
    }
  }
  return {bytes.substr(word), type, bytes.size() / row_bytes, columns, row_bytes, type.size};
}

}  // namespace

std::unique_ptr<RowSource> open_binary_table(InputFile& file, const TableOptions& options) {
  const bool is_npy = file.bytes.starts_with("\x93NUMPY") || file.extension() == ".npy";
  if (!is_npy && !is_among(file.extension(), ".fvecs .ivecs .bvecs")) return nullptr;
  file.read_rest();
  return std::make_unique<BinaryRows>(is_npy ? npy_grid(file) : vecs_grid(file), file, options);
}

}  // namespace gpulab
