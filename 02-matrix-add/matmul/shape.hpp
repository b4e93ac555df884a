// The sizes of a product: a is rows by inner, b is inner by cols, and c is rows by cols.
#pragma once

#include <cstddef>

namespace matmul {

struct Shape {
  // One multiplication and one addition each.
  double products() const { return static_cast<double>(rows) * static_cast<double>(inner) * static_cast<double>(cols); }

  std::size_t rows;
  std::size_t inner;
  std::size_t cols;
};

}  // namespace matmul
