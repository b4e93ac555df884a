// Keeps the account of a program for its journal, and ends one that has used up its budget of steps.
#pragma once

#include <span>

#include "cost/schedule.hpp"
#include "memory/region.hpp"
#include "report/usage.hpp"

namespace gpulab::sim {

// Up to now, or up to end_measuring().
Usage measured_usage();

void account_for_copy(const Cost& cost);
// The device has been given so many bytes of the host's, which lie within `span`.
void account_for_host_data(std::span<const std::byte> span, std::uint64_t bytes);
// Kernels can now read what the host has put into this array.
void account_for_given_array(const Region& array);
void account_for_allocation();
void account_for_freeing();

// The most that a launch of so many blocks may take.
std::uint64_t steps_allowed(std::uint64_t blocks);
// It does not return if they were too many.
void account_for_launch(std::uint64_t blocks, std::uint64_t steps);
void account_for_skipped_launch(std::span<const std::byte> arguments);

}  // namespace gpulab::sim
