#include "input/numbers.hpp"

#include <fmt/format.h>

#include <utility>

#include "harness/memory.hpp"

namespace scan {
namespace {

constexpr std::size_t default_size = 4'000'000;

void require_room_for(std::size_t n, const gpulab::Options& options) {
  gpulab::require_memory(2 * sizeof(std::int32_t) * static_cast<double>(n), "the problem", options.max_memory);
}

}  // namespace

std::int32_t generated_number(const gpulab::Random& random, std::size_t i) {
  const auto digit = [&](std::size_t index) { return static_cast<std::int32_t>(1 + random.bits(index) % 9); };
  const std::size_t stretch = i / climb;
  if (stretch % 2 == 0) return digit(i);
  return -digit(stretch * climb - 1 - i % climb);
}

std::vector<std::int32_t> generate(const gpulab::Options& options) {
  const std::size_t n = options.size.value_or(default_size);
  require_room_for(n, options);
  const gpulab::Random random(options.seed, 0);
  std::vector<std::int32_t> values(n);
#pragma omp parallel for if (n > 100'000)
  for (std::size_t i = 0; i < n; ++i) values[i] = generated_number(random, i);
  return values;
}

std::vector<std::int32_t> load(const gpulab::Options& options) {
  std::int64_t total = 0;
  const auto object_to_overflow = [&](std::int32_t number) -> std::optional<std::string> {
    total += number;
    if (std::in_range<std::int32_t>(total)) return std::nullopt;
    return fmt::format("takes the running total to {}, and 32 bits hold only {} to {}", total, INT32_MIN, INT32_MAX);
  };
  std::vector<std::int32_t> values =
      gpulab::read_whole_numbers(options.only_input(), options.table.as(gpulab::Layout::list), object_to_overflow);
  require_room_for(values.size(), options);
  return values;
}

}  // namespace scan
