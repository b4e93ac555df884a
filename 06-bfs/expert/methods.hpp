// What `auto` has in common on every back end.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>
#include <utility>

#include "graph.hpp"

namespace bfs {

// Rounded up.
inline std::uint32_t mean_degree(const Graph& graph) {
  return static_cast<std::uint32_t>((graph.targets.size() + graph.vertices() - 1) / graph.vertices());
}

// The edges f of a frontier from which bottom-up pays, if degrees are all alike. A vertex then tries about edges / f of
// its own before it finds a parent. An edge costs four times as much top-down, so the two are level where
// 4 f = n * edges / f. That is later than --alpha says, which suits a graph with hubs.
inline std::uint64_t flat_edges(const Graph& graph) {
  const auto edges = static_cast<double>(graph.targets.size());
  return static_cast<std::uint64_t>(std::min(std::sqrt(graph.vertices() * edges / 4), edges / 8));
}

// Those that were used, as in "one-block + top-down + bottom-up".
inline std::string name_methods(std::initializer_list<std::pair<const char*, bool>> methods) {
  std::string names;
  for (const auto& [name, was_used] : methods) {
    if (was_used) names += (names.empty() ? "" : " + ") + std::string(name);
  }
  return names;
}

}  // namespace bfs
