// The host's side of course.hpp, which CUDA and OpenCL share: the rules before a search, and the account after it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "course.hpp"
#include "problem.hpp"

namespace bfs {

// What the device offers to a search.
struct Means {
  unsigned blocks;
  unsigned block_threads;
  bool has_in_edges;
  bool has_table;  // for packed rows
};

Rules make_rules(const Problem& problem, const Means& means);

std::string name_methods(std::uint32_t steps_used);

// For --levels. The levels of a stretch are not timed one by one, so each gets an equal share of its time.
std::vector<Level> levels_of(std::span<const Stretch> stretches, std::span<const std::uint32_t> depths,
                             double ms_per_tick);

}  // namespace bfs
