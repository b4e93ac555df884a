#include "input/matrices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checking/accuracy.hpp"
#include "harness/errors.hpp"
#include "harness/memory.hpp"
#include "harness/random.hpp"

namespace matmul {
namespace {

// cuBLAS counts rows and columns in ints, and so do the expert steps. This leaves them room to round up.
constexpr std::size_t longest_side = std::size_t{1} << 30;

void require_room(const Shape& shape, Precision precision, Origin origin, const gpulab::Options& options) {
  const auto real = [](std::size_t side) { return static_cast<double>(side); };
  const double inputs = (real(shape.rows) + real(shape.cols)) * real(shape.inner);
  const double cells = real(shape.rows) * real(shape.cols);
  // The reference has a double for each cell. Judging a file takes one more, and a double for each number in it.
  const std::size_t for_a_file = origin == Origin::file ? sizeof(double) : 0;
  const std::size_t each_input = sizeof(float) + (precision == Precision::half ? sizeof(HalfBits) : 0) + for_a_file;
  const std::size_t each_cell = sizeof(float) + sizeof(double) + for_a_file;
  gpulab::require_memory(inputs * real(each_input) + cells * real(each_cell), "the problem", options.max_memory);
  if (const std::size_t side = std::max({shape.rows, shape.inner, shape.cols}); side > longest_side)
    throw gpulab::InputError(fmt::format("a matrix can have at most 2^30 rows or columns, not {}", side));
}

// From -1 to 1. With both signs the sums stay small, so that a term which is left out stands out.
std::vector<float> random_matrix(std::size_t count, const gpulab::Random& random) {
  std::vector<float> numbers = random.uniform_array(count);
  for (float& number : numbers) number = 2 * number - 1;
  return numbers;
}

}  // namespace

std::unique_ptr<Problem> random_problem(const Shape& shape, Precision precision, std::uint64_t seed) {
  return std::make_unique<Problem>(shape, precision, random_matrix(shape.rows * shape.inner, {seed, 0}),
                                   random_matrix(shape.inner * shape.cols, {seed, 1}), Origin::random);
}

std::unique_ptr<Problem> generate(const Shape& shape, Precision precision, const gpulab::Options& options) {
  require_room(shape, precision, Origin::random, options);
  return random_problem(shape, precision, options.seed);
}

std::unique_ptr<Problem> load(Precision precision, const std::vector<std::string>& right_columns,
                              const gpulab::Options& options) {
  if (options.inputs.size() != 2) throw gpulab::InputError("give --input twice: the left matrix, and then the right");
  gpulab::Table a = gpulab::read_table(options.inputs[0], options.table);
  gpulab::TableOptions on_the_right = options.table;
  on_the_right.columns = right_columns;
  on_the_right.columns_flag = "--right-columns";
  gpulab::Table b = gpulab::read_table(options.inputs[1], on_the_right);
  if (a.columns != b.rows) {
    throw gpulab::InputError(fmt::format(
        "the left matrix needs as many columns as the right has rows, but {} is {} by {}, and {} is {} by {}",
        options.inputs[0], a.rows, a.columns, options.inputs[1], b.rows, b.columns));
  }
  const Shape shape{a.rows, a.columns, b.columns};
  require_room(shape, precision, Origin::file, options);
  if (precision == Precision::half) {
    require_range_of_half(a, options.inputs[0]);
    require_range_of_half(b, options.inputs[1]);
  }
  const double checksum = require_accurate_product(shape, a, b);
  auto problem = std::make_unique<Problem>(shape, precision, std::move(a.values), std::move(b.values), Origin::file);
  if (precision == Precision::float32) problem->unrounded_checksum = checksum;
  return problem;
}

}  // namespace matmul
