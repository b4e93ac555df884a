// out[row][col] is the sum of filter[dy][dx] * in[row + dy - radius][col + dx - radius] over the whole filter. Pixels
// outside the picture count as 0. Each channel of the picture is filtered by itself.
#pragma once

#include <vector>

#include "checking/reference.hpp"
#include "harness/problem.hpp"
#include "picture.hpp"
#include "shape.hpp"

namespace convolution {

struct Problem final : gpulab::Problem {
  Problem(Picture input, std::vector<float> weights);

  gpulab::Fields describe() const override;
  gpulab::Work work() const override;
  void check() const override;
  std::vector<std::string> caveats() const override;
  gpulab::Fields result(std::optional<double> compute_ms) const override;
  void print(std::ostream& out) const override;
  void write_answer(std::ostream& out) const override;
  std::size_t size() const override { return answer.size() * shape.pixels(); }
  std::size_t footprint() const override { return sizeof(float) * (2 * size() + filter.size()); }
  std::unique_ptr<gpulab::Problem> smaller(std::size_t pixels) const override;
  std::vector<std::unique_ptr<gpulab::Problem>> traps() const override;

  Shape shape;
  Picture original;
  std::vector<float> filter;
  std::vector<Channel> answer;
  bool writes_png = false;

 private:
  mutable std::vector<Reference> references_;  // one for each channel, from the first check on
};

// "out[3][4]", or "green out[3][4]".
std::string name_of_pixel(const Picture& picture, std::size_t channel, std::size_t i);

}  // namespace convolution
