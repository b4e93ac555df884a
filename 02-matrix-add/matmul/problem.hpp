// c = a times b: c[row][col] is the sum over k of a[row][k] * b[k][col]. All three are stored row by row.
#pragma once

#include <cstdint>
#include <vector>

#include "checking/reference.hpp"
#include "harness/problem.hpp"
#include "precision.hpp"
#include "shape.hpp"

namespace matmul {

struct Problem final : gpulab::Problem {
  // In half precision, the numbers are rounded to it.
  Problem(Shape sizes, Precision of_input, std::vector<float> left, std::vector<float> right, Origin origin);

  gpulab::Fields describe() const override;
  gpulab::Work work() const override;
  void check() const override { reference_.check(c, Rounding::to_nearest); }
  void check_tensor_cores() const { reference_.check(c, Rounding::toward_zero); }
  gpulab::Fields result(std::optional<double> compute_ms) const override;
  void print(std::ostream& out) const override;
  void write_answer(std::ostream& out) const override;
  std::size_t size() const override;
  std::size_t elements() const override;
  std::size_t footprint() const override;
  gpulab::Rate rate(double milliseconds) const override { return {work().operations / milliseconds / 1e6, "GFLOP/s"}; }
  std::vector<std::string> caveats() const override;
  std::unique_ptr<gpulab::Problem> smaller(std::size_t most_elements) const override;
  std::vector<std::unique_ptr<gpulab::Problem>> traps() const override;

  Shape shape;
  Precision precision;
  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> c;
  // The same numbers as a and b, in 16 bits each. They are empty unless the precision is half.
  std::vector<HalfBits> half_a;
  std::vector<HalfBits> half_b;
  // Of files in float32. In half precision the user has asked for the product of the rounded numbers.
  std::optional<double> unrounded_checksum;

 private:
  bool has_no_checksum() const;

  Origin origin_;
  Reference reference_;
};

}  // namespace matmul
