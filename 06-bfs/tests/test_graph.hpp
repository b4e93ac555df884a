// Graphs that are put together from simple shapes, with answers that are worked out in another way than by a search.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include "testing/backends.hpp"

namespace gpulab::testing {

class TestGraph {
 public:
  // The ids are shuffled, so that no shape lines up with words, tiles or parts. The source is the shape's vertex 0.
  TestGraph(unsigned vertices, unsigned seed, bool is_undirected)
      : random_(seed), ids_(vertices), is_undirected_(is_undirected) {
    std::iota(ids_.begin(), ids_.end(), 0);
    std::ranges::shuffle(ids_, random_);
  }

  TestGraph& path(unsigned first, unsigned last) {
    for (unsigned v = first; v < last; ++v) join(v, v + 1);
    return *this;
  }
  TestGraph& star(unsigned centre, unsigned first, unsigned last) {
    for (unsigned v = first; v <= last; ++v) join(centre, v);
    return *this;
  }
  TestGraph& funnel(unsigned first, unsigned last, unsigned end) {
    for (unsigned v = first; v <= last; ++v) join(v, end);
    return *this;
  }
  // Rows of `width` vertices. Each leads to the one below it, and most to the next in their row too.
  TestGraph& ribbon(unsigned first, unsigned width, unsigned rows) {
    for (unsigned v = first; v < first + width * (rows - 1); ++v) {
      join(v, v + width);
      if (random_() % 4 != 0) join(v, v + 1);
    }
    return *this;
  }
  TestGraph& tangle(unsigned first, unsigned last, unsigned edges) {
    const auto any = [&] { return first + static_cast<unsigned>(random_() % (last - first + 1)); };
    for (unsigned i = 0; i < edges; ++i) {
      const unsigned from = any();
      join(from, any());
    }
    return *this;
  }

  Arguments write(const TemporaryFolder& folder) const {
    std::string text =
        fmt::format("%%MatrixMarket matrix coordinate pattern general\n{0} {0} {1}\n", ids_.size(), edges_.size());
    for (const auto& [from, to] : edges_) text += fmt::format("{} {}\n", from + 1, to + 1);
    const Arguments arguments{"--input", folder.write("graph.mtx", text), "--source", std::to_string(ids_[0])};
    return is_undirected_ ? arguments + Arguments{"--undirected"} : arguments;
  }

  // By relaxing every edge until nothing changes.
  Json result() const {
    std::vector<int> depths(ids_.size(), -1);
    depths[ids_[0]] = 0;
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const auto& [from, to] : edges_) {
        if (depths[from] < 0 || (depths[to] >= 0 && depths[to] <= depths[from] + 1)) continue;
        depths[to] = depths[from] + 1;
        has_changed = true;
      }
    }
    const auto edges = std::ranges::count_if(edges_, [&](const auto& edge) { return depths[edge.first] >= 0; });
    std::erase(depths, -1);
    return {{"nodes_visited", depths.size()},
            {"edges_visited", edges},
            {"max_depth", std::ranges::max(depths)},
            {"sum_of_depths", std::accumulate(depths.begin(), depths.end(), 0)}};
  }

 private:
  void join(unsigned from, unsigned to) {
    if (from == to) return;
    edges_.emplace(ids_[from], ids_[to]);
    if (is_undirected_) edges_.emplace(ids_[to], ids_[from]);
  }

  std::mt19937 random_;
  std::vector<unsigned> ids_;
  bool is_undirected_;
  std::set<std::pair<unsigned, unsigned>> edges_;
};

}  // namespace gpulab::testing
