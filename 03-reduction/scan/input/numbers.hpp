// Makes the numbers, or reads them from the user's table. Either way, every running total fits in 32 bits.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/options.hpp"
#include "harness/random.hpp"

namespace scan {

// Random digits from 1 to 9, so that an element which is lost or added twice always shows. Their total would overflow
// in the end, so after `climb` elements the same digits are taken off again, the last first, and a new climb starts.
// The total is therefore never negative, and never looks like the harness's poison, which is -1.
inline constexpr std::size_t climb = 100'000'007;
std::int32_t generated_number(const gpulab::Random& random, std::size_t i);

std::vector<std::int32_t> generate(const gpulab::Options& options);

// Throws InputError, with the line and the cause.
std::vector<std::int32_t> load(const gpulab::Options& options);

}  // namespace scan
