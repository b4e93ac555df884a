// The right answer in float64, and how far from it a right variant can be.
#pragma once

#include <cstdint>
#include <vector>

#include "precision.hpp"
#include "shape.hpp"

namespace matmul {

// Random numbers lie between -1 and 1. More is known of their rounding errors than of a file's.
enum class Origin : std::uint8_t { random, file };

class Reference {
 public:
  Reference(const Shape& shape, Precision precision, const std::vector<float>& a, const std::vector<float>& b,
            Origin origin);

  // Throws WrongAnswer.
  void check(const std::vector<float>& c) const;
  // Whether the sum of `c` is so near to 0 that rounding has spoilt its first four digits.
  bool checksum_cancels(const std::vector<float>& c) const;

 private:
  double tolerance(std::size_t cell) const;

  Shape shape_;
  Precision precision_;
  std::vector<double> cells_;
  std::vector<double> magnitudes_;  // only for a file
};

}  // namespace matmul
