#include "input/make_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <utility>

#include "checking/sums.hpp"
#include "harness/accuracy.hpp"
#include "harness/checking.hpp"
#include "harness/memory.hpp"
#include "input/generators.hpp"
#include "io/input_file.hpp"
#include "png/png_file.hpp"

namespace convolution {
namespace {

using gpulab::InputError;
using gpulab::Options;
using gpulab::Table;

constexpr std::size_t default_side = 1024;

// Each number of the picture has its answer, and the check keeps an expected value and a tolerance.
void require_room(double numbers, const Table& filter, const Options& options) {
  gpulab::require_memory(sizeof(float) * (4 * numbers + static_cast<double>(filter.values.size())), "the problem",
                         options.max_memory);
}

bool is_of_another_picture_format(const std::string& extension) {
  constexpr std::array<std::string_view, 9> others{".jpg", ".jpeg", ".heic", ".avif", ".webp",
                                                   ".gif", ".bmp",  ".tif",  ".tiff"};
  return std::ranges::count(others, extension) > 0;
}

bool wants_png(const std::string& output) {
  const std::string extension = gpulab::lower_case(std::filesystem::path(output).extension().string());
  if (is_of_another_picture_format(extension)) {
    throw InputError(output + ": the answer can be a PNG or a table; give a name that ends in .png or .csv");
  }
  if (extension == ".png") require_png_library(output);
  return extension == ".png";
}

Table generate_filter(int radius, const Options& options) {
  const Shape shape{0, 0, radius};
  // The variants' small trials each have a copy.
  gpulab::require_memory(2 * sizeof(float) * static_cast<double>(shape.weights()), "the filter", options.max_memory);
  Table filter;
  filter.values = blur_filter(radius);
  return filter;
}

Table read_filter(const std::string& path, const Options& options) {
  gpulab::TableOptions as_filter = options.table.as(gpulab::Layout::square);
  as_filter.columns.clear();  // those are the picture's
  as_filter.totals = gpulab::Choice::no;
  Table filter = gpulab::read_table(path, as_filter);
  if (filter.rows != filter.columns || filter.rows % 2 == 0) {
    throw InputError(fmt::format("{}: a filter must be a square with an odd side, such as 3 by 3, and this is {} by {}",
                                 path, filter.rows, filter.columns));
  }
  if (filter.rows / 2 > greatest_radius) {
    throw InputError(fmt::format("{}: a filter's radius can be at most {}", path, greatest_radius));
  }
  return filter;
}

Picture generate_picture(const Settings& settings, const Table& filter, const Options& options) {
  if (!options.table.columns.empty()) throw InputError("--columns needs --input");
  std::size_t rows = settings.rows.value_or(default_side);
  const std::size_t cols = settings.cols.value_or(default_side);
  const double pixels = static_cast<double>(rows) * static_cast<double>(cols);
  require_room(options.size ? static_cast<double>(*options.size) : pixels, filter, options);
  if (!options.size) return test_card(rows, cols, options.seed);

  // The squarest shape that has exactly so many pixels.
  rows = static_cast<std::size_t>(std::sqrt(static_cast<double>(*options.size)));
  while (*options.size % rows != 0) --rows;
  return test_card(rows, *options.size / rows, options.seed);
}

// No sum, in any order, can exceed the largest pixel times all the weights' magnitudes.
void require_no_overflow(const Problem& problem) {
  double weights = 0;
  for (const float weight : problem.filter) weights += std::abs(weight);
  float largest = 0;
  for (const Channel& channel : problem.original.channels) {
    for (const float pixel : channel) largest = std::max(largest, std::abs(pixel));
  }
  if (gpulab::fits_float(largest * weights * (1 + share_lost_to_rounding(problem.shape)))) return;
  throw InputError(fmt::format("a sum could reach {:.3g}, too large for float32; rescale the picture or the filter",
                               largest * weights));
}

// Works the answer out in float32, and again from the files' numbers as they were before rounding.
void require_four_digits(const Problem& problem, const std::vector<double>& unrounded_pixels, const Table& filter) {
  const Channel& pixels = problem.original.channels.front();
  gpulab::require_memory(sizeof(gpulab::Element) * static_cast<double>(pixels.size()), "testing the table's accuracy");
  std::vector<gpulab::Element> sums(pixels.size());
  for_each_sum(
      problem.shape, [&](std::size_t i) { return pixels[i]; }, [&](std::size_t j) { return filter.values[j]; },
      [&](std::size_t i, float sum) { sums[i].found = sum; });
  for_each_sum(
      problem.shape, [&](std::size_t i) { return unrounded_pixels.empty() ? pixels[i] : unrounded_pixels[i]; },
      [&](std::size_t j) { return filter.unrounded(j); }, [&](std::size_t i, double sum) { sums[i].exact = sum; });
  gpulab::require_accurate_elements(
      sums.size(), [&](std::size_t i) { return sums[i]; },
      [&](std::size_t i) { return name_of_pixel(problem.original, 0, i); });
}

std::unique_ptr<Problem> join(Picture picture, const Table& filter) {
  auto problem = std::make_unique<Problem>(std::move(picture), filter.values);
  require_no_overflow(*problem);
  return problem;
}

std::unique_ptr<Problem> load(const Table& filter, const Options& options) {
  gpulab::InputFile file(options.only_input(), options.max_memory);
  const bool is_png = file.bytes.starts_with("\x89PNG");
  const bool is_jpeg = file.bytes.starts_with("\xFF\xD8\xFF");
  if (is_jpeg || (!is_png && is_of_another_picture_format(file.extension()))) {
    throw file.error(fmt::format("it is {}not a PNG; open it in a picture editor, and export it as PNG",
                                 is_jpeg ? "a JPEG, and " : ""));
  }
  if (is_png || file.extension() == ".png") {
    if (!options.table.columns.empty()) throw file.error("--columns is for tables, and this is a picture");
    return join(read_png(file, [&](double numbers) { require_room(numbers, filter, options); }), filter);
  }

  Table table = gpulab::read_table(file, options.table);
  require_room(static_cast<double>(table.values.size()), filter, options);
  Picture picture{table.rows, table.columns, {}, {}};
  picture.channels.push_back(std::move(table.values));
  std::unique_ptr<Problem> problem = join(std::move(picture), filter);
  require_four_digits(*problem, table.before_rounding, filter);
  return problem;
}

}  // namespace

std::unique_ptr<Problem> make_problem(const Settings& settings, const Options& options) {
  const bool writes_png = wants_png(options.output);
  const Table filter = settings.filter_file.empty() ? generate_filter(settings.radius, options)
                                                    : read_filter(settings.filter_file, options);
  std::unique_ptr<Problem> problem =
      options.inputs.empty() ? join(generate_picture(settings, filter, options), filter) : load(filter, options);
  problem->writes_png = writes_png;
  return problem;
}

}  // namespace convolution
