#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

#include "harness/accuracy.hpp"
#include "harness/checking.hpp"
#include "input/matrices.hpp"
#include "io/print.hpp"

namespace matmul {
namespace {

// Rounds the numbers where they are, and returns their bits.
std::vector<HalfBits> round_to(Precision precision, std::vector<float>& numbers) {
  std::vector<HalfBits> halves(precision == Precision::half ? numbers.size() : 0);
#pragma omp parallel for if (halves.size() > 100'000)
  for (std::size_t i = 0; i < halves.size(); ++i) {
    const Half nearest(numbers[i]);
    numbers[i] = nearest.value;
    halves[i] = nearest.bits;
  }
  return halves;
}

std::size_t largest_matrix(const Shape& shape) {
  return std::max({shape.rows * shape.inner, shape.inner * shape.cols, shape.rows * shape.cols});
}

}  // namespace

Problem::Problem(Shape sizes, Precision of_input, std::vector<float> left, std::vector<float> right, Origin origin)
    : shape(sizes),
      precision(of_input),
      a(std::move(left)),
      b(std::move(right)),
      c(shape.rows * shape.cols),
      half_a(round_to(precision, a)),
      half_b(round_to(precision, b)),
      origin_(origin),
      reference_(shape, a, b, origin) {}

// The side of the square matrices whose product is as much work.
std::size_t Problem::size() const { return static_cast<std::size_t>(std::llround(std::cbrt(shape.products()))); }

std::size_t Problem::elements() const { return largest_matrix(shape); }

std::size_t Problem::footprint() const { return sizeof(float) * (a.size() + b.size() + c.size()); }

gpulab::Fields Problem::describe() const {
  return {{"size", std::uint64_t{size()}},
          {"rows", std::uint64_t{shape.rows}},
          {"inner", std::uint64_t{shape.inner}},
          {"cols", std::uint64_t{shape.cols}},
          {"precision", precision == Precision::half ? "half" : "float32"}};
}

// The operations grow as N^3 and the bytes only as N^2. So a large product need not wait for the memory, if each number
// that is fetched is used many times.
gpulab::Work Problem::work() const {
  const std::size_t each_input = precision == Precision::half ? sizeof(HalfBits) : sizeof(float);
  return {.items = shape.products(),
          .bytes = static_cast<double>(each_input * (a.size() + b.size()) + sizeof(float) * c.size()),
          .operations = 2 * shape.products()};
}

// The cells can be right and their sum all rounding, as with centred data. The product is still worth having.
bool Problem::has_no_checksum() const {
  if (origin_ == Origin::random) return false;
  return !gpulab::keeps_four_digits(gpulab::sum_in_float64(c), unrounded_checksum.value_or(reference_.checksum()));
}

gpulab::Fields Problem::result(std::optional<double> /*compute_ms*/) const {
  if (has_no_checksum()) return {};
  return {{"checksum", gpulab::sum_in_float64(c)}};
}

std::vector<std::string> Problem::caveats() const {
  std::vector<std::string> notes;
  if (reference_.is_loose(precision == Precision::half ? Rounding::toward_zero : Rounding::to_nearest))
    notes.emplace_back("with so many terms, the check may allow errors of over 1% for rounding");
  if (origin_ == Origin::random) return notes;
  if (precision == Precision::half) notes.emplace_back("the files' numbers were rounded to about three digits");
  if (has_no_checksum())
    notes.emplace_back("there is no checksum: the cells nearly cancel, so float32 cannot give their sum");
  return notes;
}

void Problem::print(std::ostream& out) const {
  gpulab::print_array<float>(out, "a", a, shape.inner);
  gpulab::print_array<float>(out, "b", b, shape.cols);
  gpulab::print_array<float>(out, "c", c, shape.cols);
}

void Problem::write_answer(std::ostream& out) const { gpulab::write_rows(out, c, shape.cols); }

// Of about the same proportions, but with three different odd sizes: equal sizes hide two of them swapped, and round
// ones hide a tile that overhangs.
std::unique_ptr<gpulab::Problem> Problem::smaller(std::size_t most_elements) const {
  Shape few = shape;
  while (largest_matrix(few) > most_elements) {
    for (std::size_t* side : {&few.rows, &few.inner, &few.cols}) *side = std::max<std::size_t>(*side * 15 / 16, 1);
  }
  few = {few.rows | 1U, few.inner | 1U, few.cols | 1U};
  while (few.inner == few.rows) few.inner += 2;
  while (few.cols == few.rows || few.cols == few.inner) few.cols += 2;
  return random_problem(few, precision, /*seed=*/1);
}

// A problem that is small already gets no smaller copy, and may be square.
std::vector<std::unique_ptr<gpulab::Problem>> Problem::traps() const {
  std::vector<std::unique_ptr<gpulab::Problem>> oblong;
  oblong.push_back(random_problem({3, 7, 5}, precision, /*seed=*/1));
  return oblong;
}

}  // namespace matmul
