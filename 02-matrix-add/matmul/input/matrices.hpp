// Makes the two matrices, or reads them from the user's tables.
#pragma once

#include <cstdint>
#include <memory>

#include "harness/options.hpp"
#include "problem.hpp"

namespace matmul {

std::unique_ptr<Problem> random_problem(const Shape& shape, Precision precision, std::uint64_t seed);

// These two throw InputError.
std::unique_ptr<Problem> generate(const Shape& shape, Precision precision, const gpulab::Options& options);
std::unique_ptr<Problem> load(Precision precision, const std::vector<std::string>& right_columns,
                              const gpulab::Options& options);

}  // namespace matmul
