// Makes the text of an input file for a test.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>

namespace gpulab::testing {

// `index` counts through all the coordinates of all the rows.
using Coordinate = std::function<double(std::size_t row, std::size_t index)>;

inline std::string points_csv(std::size_t rows, std::size_t dims, const Coordinate& coordinate) {
  std::string text;
  for (std::size_t i = 0; i < rows * dims; ++i) {
    text += fmt::format("{}{}", static_cast<float>(coordinate(i / dims, i)), (i + 1) % dims == 0 ? '\n' : ',');
  }
  return text;
}

}  // namespace gpulab::testing
