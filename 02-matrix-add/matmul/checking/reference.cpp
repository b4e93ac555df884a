#include "checking/reference.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "checking/product.hpp"
#include "harness/checking.hpp"
#include "harness/problem.hpp"

namespace matmul {

Reference::Reference(const Shape& shape, const std::vector<float>& a, const std::vector<float>& b, Origin origin)
    : shape_(shape),
      cells_(product<double>(shape, a, b)),
      magnitudes_(origin == Origin::file ? magnitudes(shape, a, b) : std::vector<double>()) {}

double Reference::tolerance(std::size_t cell, Rounding rounding) const {
  const auto terms = static_cast<double>(shape_.inner);
  const bool is_cut = rounding == Rounding::toward_zero;
  if (magnitudes_.empty()) {
    // With random signs, a running sum is about sqrt(terms) / 3 in size. Each addition rounds it, up as often as down,
    // and the errors come to about terms * unit_roundoff / 10. The tolerance is eighty times that. Tensor cores round
    // toward zero, so that their errors do not cancel, and grow faster by a factor of sqrt(terms).
    return (8 + (is_cut ? std::sqrt(terms) : 0)) * terms * gpulab::unit_roundoff;
  }
  // A file's errors may all go one way. This is the most that any order of adding can be off: each term is rounded once
  // for each addition that it goes through. Tensor cores cut both numbers of an addition short, by up to twice as much.
  const double each_addition = (is_cut ? 4 : 1) * gpulab::unit_roundoff;
  return std::expm1((terms + 1) * each_addition) * magnitudes_[cell] + terms * gpulab::smallest_normal;
}

void Reference::check(const std::vector<float>& c, Rounding rounding) const {
  const auto is_right = [&](std::size_t i) { return gpulab::is_within(c[i], cells_[i], tolerance(i, rounding)); };
  if (const auto i = gpulab::first_failure(c.size(), is_right))
    throw gpulab::mismatch(fmt::format("c[{}][{}]", *i / shape_.cols, *i % shape_.cols), cells_[*i], c[*i],
                           tolerance(*i, rounding));
}

bool Reference::is_loose(Rounding rounding) const {
  double tolerances = 0;
  double sizes = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    tolerances += tolerance(i, rounding);
    sizes += std::abs(cells_[i]);
  }
  constexpr std::size_t many_terms = 1000;  // with fewer, it is only that the cells cancel
  return shape_.inner > many_terms && tolerances > sizes / 100;
}

double Reference::checksum() const { return std::accumulate(cells_.begin(), cells_.end(), 0.0); }

}  // namespace matmul
