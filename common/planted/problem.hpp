// Doubles every number: the least problem on which a variant can go wrong in all the usual ways.
#pragma once

#include <vector>

#include "harness/problem.hpp"
#include "io/print.hpp"

namespace planted {

struct Problem final : gpulab::Problem {
  explicit Problem(std::vector<float> numbers) : in(std::move(numbers)), out(in.size()) {}

  gpulab::Fields describe() const override { return {{"size", std::uint64_t{size()}}}; }
  gpulab::Work work() const override {
    return {.items = static_cast<double>(size()), .bytes = static_cast<double>(footprint())};
  }
  void check() const override;
  gpulab::Fields result(std::optional<double> compute_ms) const override;
  void print(std::ostream& stream) const override { gpulab::print_array<float>(stream, "out", out); }
  void write_answer(std::ostream& stream) const override { gpulab::write_rows(stream, out, 1); }
  std::size_t size() const override { return in.size(); }
  std::size_t footprint() const override { return 2 * sizeof(float) * size(); }
  std::unique_ptr<gpulab::Problem> smaller(std::size_t n) const override {
    return std::make_unique<Problem>(std::vector(in.data(), in.data() + n));
  }

  std::vector<float> in;
  std::vector<float> out;
};

}  // namespace planted
