// For each query, the k points that are nearest to it, nearest first; or how many points lie within its radius.
//
// A point that is its own query leaves itself out by its index and not by its distance, so a twin is a neighbour.
#pragma once

#include <algorithm>
#include <vector>

#include "checking/reference.hpp"
#include "harness/problem.hpp"
#include "io/table.hpp"
#include "search.hpp"

namespace knn {

struct Problem final : gpulab::Problem {
  // Points and queries are stored row by row. Every query must have k candidates, or else k is 0 and it has a radius.
  // `seed` picks the queries of a sample check, which `only_answer` keeps small.
  Problem(const Search& question, std::vector<float> coordinates, std::uint64_t seed,
          std::vector<float> query_coordinates = {}, std::vector<float> query_radii = {}, bool only_answer = false);

  gpulab::Fields describe() const override;
  gpulab::Work work() const override;
  gpulab::Rate rate(double milliseconds) const override;
  void check() const override;
  gpulab::Fields result(std::optional<double> compute_ms) const override;
  std::vector<std::string> caveats() const override;
  void print(std::ostream& out) const override;
  void write_answer(std::ostream& out) const override;
  std::size_t size() const override { return search.n; }
  std::size_t footprint() const override;
  std::unique_ptr<gpulab::Problem> smaller(std::size_t n) const override;

  Search search;
  std::vector<float> points;
  std::vector<float> queries;             // empty where the points are their own queries
  std::vector<float> radii;               // one for each query, or none
  std::vector<std::uint32_t> neighbours;  // k for each query, as rows of `points`
  std::vector<float> distances;           // to those neighbours, and not squared
  std::vector<std::uint32_t> counts;      // one for each radius

  // For showing the question as the user put it.
  std::vector<gpulab::Exact> origin;  // what was subtracted from each coordinate
  std::ranges::minmax_result<double> asked_radii{};

 private:
  Task input() const;

  std::uint64_t seed_;
  Reference reference_;
};

}  // namespace knn
