// The product as the checks work it out. It shares no code with any variant.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "shape.hpp"

namespace matmul {

// Every sum is kept in a Sum, and added up in the order of k.
template <class Sum, class Number>
std::vector<Sum> product(const Shape& shape, const std::vector<Number>& a, const std::vector<Number>& b) {
  // A patch of c stays in the first cache while b streams past it.
  constexpr std::size_t patch_rows = 16;
  constexpr std::size_t patch_cols = 256;
  std::vector<Sum> c(shape.rows * shape.cols);
#pragma omp parallel for collapse(2) if (shape.products() > 1e6)
  for (std::size_t left = 0; left < shape.cols; left += patch_cols) {
    for (std::size_t top = 0; top < shape.rows; top += patch_rows) {
      const std::size_t height = std::min(patch_rows, shape.rows - top);
      const std::size_t width = std::min(patch_cols, shape.cols - left);
      Sum patch[patch_rows][patch_cols] = {};
      for (std::size_t k = 0; k < shape.inner; ++k) {
        const Number* of_b = &b[k * shape.cols + left];
        for (std::size_t row = 0; row < height; ++row) {
          const Sum of_a = a[(top + row) * shape.inner + k];
          for (std::size_t col = 0; col < width; ++col) patch[row][col] += of_a * of_b[col];
        }
      }
      for (std::size_t row = 0; row < height; ++row)
        std::copy_n(patch[row], width, &c[(top + row) * shape.cols + left]);
    }
  }
  return c;
}

// For each cell, the sum of its terms without their signs.
inline std::vector<double> magnitudes(const Shape& shape, std::vector<float> a, std::vector<float> b) {
  for (float& number : a) number = std::abs(number);
  for (float& number : b) number = std::abs(number);
  return product<double>(shape, a, b);
}

}  // namespace matmul
