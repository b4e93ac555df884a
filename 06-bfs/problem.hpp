// The depth of every vertex: the fewest edges on a path to it from the source.
#pragma once

#include <vector>

#include "graph.hpp"
#include "harness/problem.hpp"

namespace bfs {

// The depth of a vertex that no path reaches. It is not the harness's poison, so a variant has to write it.
inline constexpr std::uint32_t unreached = INT32_MAX;

struct Problem final : gpulab::Problem {
  Problem(Graph input, Vertex start);

  gpulab::Fields describe() const override;
  gpulab::Work work() const override;
  gpulab::Rate rate(double milliseconds) const override;
  void check() const override;
  gpulab::Fields result(std::optional<double> compute_ms) const override;
  void print(std::ostream& out) const override;
  void write_answer(std::ostream& out) const override;
  std::size_t size() const override { return graph.vertices(); }
  std::size_t footprint() const override;
  std::unique_ptr<gpulab::Problem> smaller(std::size_t n) const override;

  Graph graph;
  Vertex source;
  std::vector<std::uint32_t> depths;

 private:
  std::vector<std::uint32_t> reference_;
  std::vector<Vertex> reached_;  // in the order in which the reference found them
  std::uint64_t reached_edges_ = 0;
};

}  // namespace bfs
