// The right answer in float64, and how far from it a right variant can be.
#pragma once

#include <cstdint>
#include <vector>

#include "shape.hpp"

namespace matmul {

// Random numbers lie between -1 and 1. More is known of their rounding errors than of a file's.
enum class Origin : std::uint8_t { random, file };

// Ordinary additions round to the nearest float, and those of the tensor cores round toward zero.
enum class Rounding : std::uint8_t { to_nearest, toward_zero };

class Reference {
 public:
  Reference(const Shape& shape, const std::vector<float>& a, const std::vector<float>& b, Origin origin);

  // Throws WrongAnswer.
  void check(const std::vector<float>& c, Rounding rounding) const;
  // Whether there are so many terms that an error of one part in a hundred could pass.
  bool is_loose(Rounding rounding) const;
  double checksum() const;

 private:
  double tolerance(std::size_t cell, Rounding rounding) const;

  Shape shape_;
  std::vector<double> cells_;
  std::vector<double> magnitudes_;  // only for a file
};

}  // namespace matmul
