// Which rows a sample takes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace knn::cpu {

// One of `size` places, from the i-th of `samples` equal stretches. Where in its stretch follows the golden ratio, so
// that data with a period, such as the lines of a scan, does not fall into step with the sample.
constexpr std::size_t scattered(std::size_t i, std::size_t samples, std::size_t size) {
  const std::size_t first = i * size / samples;
  const std::uint64_t fraction = static_cast<std::uint32_t>((i + 1) * 0x9E3779B9);
  return first + (fraction * ((i + 1) * size / samples - first) >> 32);
}

}  // namespace knn::cpu
