#include "checking/accuracy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checking/product.hpp"
#include "harness/accuracy.hpp"
#include "harness/checking.hpp"
#include "precision.hpp"

namespace matmul {
namespace {

std::vector<double> unrounded(const gpulab::Table& table) {
  if (!table.before_rounding.empty()) return table.before_rounding;
  return {table.values.begin(), table.values.end()};
}

}  // namespace

// A cell that ought to be about 0, as most are in a matrix times its inverse, has no digits of its own to keep. So each
// cell is held to four digits of the largest in its row, and of the largest in its column. In a vector that is the cell
// itself, which may be near 0 by chance, so four digits of a typical cell are always enough.
double require_accurate_product(const Shape& shape, const gpulab::Table& a, const gpulab::Table& b) {
  const std::vector<double> exact = product<double>(shape, unrounded(a), unrounded(b));
  const double typical = gpulab::typical_size(exact);
  const std::vector<float> found = product<float>(shape, a.values, b.values);
  const std::vector<double> sizes = magnitudes(shape, a.values, b.values);
  std::vector<double> largest_in_row(shape.rows);
  std::vector<double> largest_in_col(shape.cols);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    for (double* largest : {&largest_in_row[i / shape.cols], &largest_in_col[i % shape.cols]})
      *largest = std::max(*largest, std::abs(exact[i]));
  }

  constexpr double float64_noise = 1e-13;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const auto name = [&] { return fmt::format("c[{}][{}]", i / shape.cols, i % shape.cols); };
    if (!gpulab::fits_float(sizes[i])) {
      throw gpulab::InputError(
          fmt::format("the terms of {} come to {:g}, too large for float32; rescale the numbers", name(), sizes[i]));
    }
    const double scale = std::max(typical, std::min(largest_in_row[i / shape.cols], largest_in_col[i % shape.cols]));
    if (scale > float64_noise * sizes[i] && std::abs(found[i] - exact[i]) > gpulab::four_digits * scale) {
      throw gpulab::lost_to_float32(name(), found[i], exact[i],
                                    "subtract the part that the numbers have in common, or rescale them");
    }
  }
  return std::accumulate(exact.begin(), exact.end(), 0.0);
}

void require_range_of_half(const gpulab::Table& matrix, const std::string& path) {
  const char* cure = "rescale the numbers, or leave out --precision half";
  const auto too_large = std::ranges::find_if(matrix.values, [](float x) { return std::abs(x) > largest_half; });
  if (too_large != matrix.values.end()) {
    throw gpulab::InputError(
        fmt::format("{} holds {:g}, and half precision ends at {:g}; {}", path, *too_large, largest_half, cure));
  }
  if (const double typical = gpulab::typical_size(unrounded(matrix)); typical > 0 && typical < smallest_normal_half) {
    throw gpulab::InputError(
        fmt::format("most numbers of {} are {:g} or smaller, and half precision loses digits below "
                    "{:.2g}; {}",
                    path, typical, smallest_normal_half, cure));
  }
}

}  // namespace matmul
