#include "problem.hpp"

#include <numeric>
#include <ostream>
#include <utility>

#include "io/print.hpp"

namespace scan {

Problem::Problem(std::vector<std::int32_t> numbers, bool is_exclusive)
    : exclusive(is_exclusive), values(std::move(numbers)), sums(values.size()) {}

gpulab::Fields Problem::describe() const { return {{"size", std::uint64_t{size()}}, {"exclusive", exclusive}}; }

// One read and one write for one addition. A variant that reads the input twice gets no credit for the second time.
gpulab::Work Problem::work() const {
  const auto n = static_cast<double>(size());
  return {.items = n, .bytes = static_cast<double>(footprint()), .operations = n - 1};
}

gpulab::Fields Problem::result(std::optional<double> /*compute_ms*/) const {
  return {{"last", std::int64_t{sums.back()}},
          {"checksum", std::accumulate(sums.begin(), sums.end(), std::int64_t{0})}};
}

void Problem::print(std::ostream& out) const {
  gpulab::print_array<std::int32_t>(out, "values", values);
  gpulab::print_array<std::int32_t>(out, "sums", sums);
}

void Problem::write_answer(std::ostream& out) const {
  for (const std::int32_t sum : sums) out << sum << '\n';
}

std::unique_ptr<gpulab::Problem> Problem::smaller(std::size_t n) const {
  return std::make_unique<Problem>(std::vector(values.data(), values.data() + n), exclusive);
}

}  // namespace scan
