#include "harness/checking.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <vector>

#include "harness/workspace.hpp"

namespace gpulab {

WrongAnswer mismatch(const std::string& where, double expected, float found, double tolerance) {
  const auto bytes = std::bit_cast<std::array<unsigned char, sizeof(float)>>(found);
  const bool is_poison = std::ranges::all_of(bytes, [](unsigned char byte) { return byte == poison_byte; });
  // Arithmetic on a CPU passes a NaN on bit for bit, so the poison also survives `+=`.
  const std::string what = is_poison ? "nan (never written, or made from memory that was not)" : fmt::format("{:.9g}", found);
  return WrongAnswer{fmt::format("{} is {}, expected {:.9g}{}", where, what, expected,
                                 tolerance > 0 ? fmt::format(" to within {:.2g}", tolerance) : "")};
}

double sum_in_float64(std::span<const float> values) {
  // In fixed pieces, so that the last digit does not depend on the number of threads.
  constexpr std::size_t piece = 1 << 16;
  std::vector<double> sums(divide_up(values.size(), piece));
#pragma omp parallel for if (sums.size() > 1)
  for (std::size_t i = 0; i < sums.size(); ++i) {
    double sum = 0;
    for (const float value : values.subspan(i * piece, std::min(piece, values.size() - i * piece))) sum += value;
    sums[i] = sum;
  }
  double total = 0;
  for (const double sum : sums) total += sum;
  return total;
}

}  // namespace gpulab
