#include "problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "harness/checking.hpp"
#include "input/generators.hpp"
#include "io/print.hpp"
#include "png/png_file.hpp"

namespace convolution {
namespace {

std::string name_of_channel(const Picture& picture, std::size_t channel, const std::string& array) {
  constexpr std::array colours{"red ", "green ", "blue "};
  return (picture.channels.size() > 1 ? colours.at(channel) : "") + array;
}

// Along one direction, how many pairs of a pixel and a weight fall inside the picture.
double pairs_inside(Index length, int radius) {
  const auto reach = static_cast<double>(std::min<Index>(radius, length - 1));
  return static_cast<double>(length) * (2 * reach + 1) - reach * (reach + 1);
}

}  // namespace

std::string name_of_pixel(const Picture& picture, std::size_t channel, std::size_t i) {
  return fmt::format("{}[{}][{}]", name_of_channel(picture, channel, "out"), i / picture.cols, i % picture.cols);
}

Problem::Problem(Picture input, std::vector<float> weights)
    : shape{static_cast<Index>(input.rows), static_cast<Index>(input.cols),
            static_cast<int>(std::sqrt(static_cast<double>(weights.size()))) / 2},
      original(std::move(input)),
      filter(std::move(weights)),
      answer(original.channels.size()) {
  for (Channel& channel : answer) channel.resize(shape.pixels());
}

gpulab::Fields Problem::describe() const {
  return {{"size", std::uint64_t{size()}},
          {"rows", std::uint64_t{original.rows}},
          {"cols", std::uint64_t{original.cols}},
          {"channels", std::uint64_t{answer.size()}},
          {"radius", static_cast<std::uint64_t>(shape.radius)}};
}

// Multiplying by the zeros outside the picture is not needed, so it earns no credit.
gpulab::Work Problem::work() const {
  const double products = static_cast<double>(answer.size()) * pairs_inside(shape.rows, shape.radius) *
                          pairs_inside(shape.cols, shape.radius);
  return {.items = products, .bytes = 2 * sizeof(float) * static_cast<double>(size()), .operations = 2 * products};
}

void Problem::check() const {
  for (std::size_t channel = 0; channel < answer.size(); ++channel) {
    if (references_.size() == channel) references_.emplace_back(shape, original.channels[channel], filter);
    const Reference& reference = references_[channel];
    const Channel& found = answer[channel];
    const auto is_right = [&](std::size_t i) {
      return gpulab::is_within(found[i], reference.expected[i], reference.tolerance[i]);
    };
    if (const auto i = gpulab::first_failure(found.size(), is_right)) {
      throw gpulab::mismatch(name_of_pixel(original, channel, *i), reference.expected[*i], found[*i],
                             reference.tolerance[*i]);
    }
  }
}

std::vector<std::string> Problem::caveats() const {
  constexpr double three_digits = 1e-3;
  const double share = share_lost_to_rounding(shape);
  if (share <= three_digits) return {};
  return {fmt::format("each pixel is so long a sum that the check must allow {:.2g}% of it for rounding", 100 * share)};
}

gpulab::Fields Problem::result(std::optional<double> /*compute_ms*/) const {
  double checksum = 0;
  for (const Channel& channel : answer) checksum += gpulab::sum_in_float64(channel);
  return {{"checksum", checksum}};
}

void Problem::print(std::ostream& out) const {
  gpulab::print_array<float>(out, "filter", filter, static_cast<std::size_t>(shape.side()));
  for (std::size_t i = 0; i < answer.size(); ++i) {
    gpulab::print_array<float>(out, name_of_channel(original, i, "in"), original.channels[i], original.cols);
    gpulab::print_array<float>(out, name_of_channel(original, i, "out"), answer[i], original.cols);
  }
}

void Problem::write_answer(std::ostream& out) const {
  if (writes_png) return write_png(out, answer, original.cols, original.details);
  for (const Channel& channel : answer) gpulab::write_rows(out, channel, original.cols);
}

// Of about the same proportions, but odd both ways and never square: a square hides rows and columns swapped.
std::unique_ptr<gpulab::Problem> Problem::smaller(std::size_t pixels) const {
  const double ratio = static_cast<double>(shape.rows) / static_cast<double>(shape.cols);
  const std::size_t rows = std::min(pixels, static_cast<std::size_t>(std::sqrt(ratio * static_cast<double>(pixels))));
  Picture part{rows | 1U, pixels / (rows | 1U) | 1U, {}, {}};
  if (part.rows == part.cols) part.rows += 2;
  if (part.rows * part.cols > shape.pixels()) return nullptr;
  const float* first = original.channels.front().data();
  part.channels.emplace_back(first, first + part.rows * part.cols);
  return std::make_unique<Problem>(std::move(part), filter);
}

// A blur is the same when it is flipped or transposed, and its corners weigh next to nothing. So each variant also
// meets a filter of random weights. The picture is a little larger than an expert step's tile, both ways.
std::vector<std::unique_ptr<gpulab::Problem>> Problem::traps() const {
  constexpr int radius_of_several_pieces = 17;  // no step works differently beyond it
  const int radius = std::min(shape.radius, radius_of_several_pieces);
  std::vector<std::unique_ptr<gpulab::Problem>> traps;
  traps.push_back(std::make_unique<Problem>(test_card(35, 131, 1), uneven_filter(radius)));
  return traps;
}

}  // namespace convolution
