// The part of Problem that judges a variant's answer. Whole numbers never round, so there is no tolerance.
#include <fmt/format.h>

#include <numeric>

#include "harness/checking.hpp"
#include "harness/random.hpp"
#include "problem.hpp"

namespace scan {
namespace {

// What the harness's poison reads as. A running total can be this too.
constexpr std::int32_t poison = -1;

// More than two of the largest tiles of a GPU, with three elements left over after 16-byte loads.
constexpr std::size_t trap_size = 16411;

std::int32_t add_and_wrap(std::int32_t a, std::int32_t b) { return static_cast<std::int32_t>(std::int64_t{a} + b); }

// Their running totals jump about between -2^30 and 2^30, which shows up one that has passed through a float or lost
// its sign. The totals are drawn first, and the numbers are their differences.
std::vector<std::int32_t> wide_numbers() {
  const gpulab::Random random(0, 0);
  std::vector<std::int32_t> numbers(trap_size);
  for (std::size_t i = 0; i < trap_size; ++i) numbers[i] = static_cast<std::int32_t>(random.bits(i)) / 2;
  std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
  return numbers;
}

bool has_total_like_poison(const std::vector<std::int32_t>& values) {
  std::int32_t total = 0;
  return std::ranges::any_of(values,
                             [&](std::int32_t value) { return (total = add_and_wrap(total, value)) == poison; });
}

}  // namespace

// Each sum must follow from the one before. Up to the first that does not, all are then right, so no second copy of the
// answer is needed, and all the cores can check at once.
void Problem::check() const {
  const auto expected = [&](std::size_t i) {
    if (i == 0) return exclusive ? 0 : values[0];
    return add_and_wrap(sums[i - 1], values[exclusive ? i - 1 : i]);
  };
  const auto wrong = gpulab::first_failure(size(), [&](std::size_t i) { return sums[i] == expected(i); });
  if (!wrong) return;
  throw gpulab::WrongAnswer(fmt::format("sums[{}] is {}{}, expected {}", *wrong, sums[*wrong],
                                        sums[*wrong] == poison ? " (or was never written)" : "", expected(*wrong)));
}

std::vector<std::unique_ptr<gpulab::Problem>> Problem::traps() const {
  std::vector<std::unique_ptr<gpulab::Problem>> problems;
  problems.push_back(std::make_unique<Problem>(wide_numbers(), exclusive));
  // Where the right answer is -1, a variant could write nothing and pass. In this twin every total is 1 more.
  if (has_total_like_poison(values)) {
    auto twin = std::make_unique<Problem>(values, exclusive);
    twin->values[0] = add_and_wrap(values[0], 1);
    problems.push_back(std::move(twin));
  }
  return problems;
}

}  // namespace scan
