// Many whole numbers in, and as many out: at each place, the total of the numbers so far.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/problem.hpp"

namespace scan {

struct Problem final : gpulab::Problem {
  Problem(std::vector<std::int32_t> numbers, bool is_exclusive);

  gpulab::Fields describe() const override;
  gpulab::Work work() const override;
  void check() const override;
  gpulab::Fields result(std::optional<double> compute_ms) const override;
  void print(std::ostream& out) const override;
  void write_answer(std::ostream& out) const override;
  std::size_t size() const override { return values.size(); }
  std::size_t footprint() const override { return 2 * sizeof(std::int32_t) * size(); }
  std::unique_ptr<gpulab::Problem> smaller(std::size_t n) const override;
  std::vector<std::unique_ptr<gpulab::Problem>> traps() const override;

  bool exclusive;  // whether sums[i] stops just before values[i]
  std::vector<std::int32_t> values;
  std::vector<std::int32_t> sums;
};

// The variants see the numbers as unsigned. Every running total fits in an int, but the total of a part need not: think
// of the last two of -2e9, 2e9, 2e9. An int must never overflow, whereas an unsigned wraps round, and so ends with the
// right bits in whatever order it is added up.
inline unsigned* as_unsigned(std::int32_t* numbers) { return reinterpret_cast<unsigned*>(numbers); }

}  // namespace scan
