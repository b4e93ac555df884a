// For each point, the k other points that are nearest to it, nearest first.
//
// A point leaves itself out by its index and not by its distance, so a twin at distance 0 is a neighbour.
#pragma once

#include <vector>

#include "harness/problem.hpp"
#include "search.hpp"

namespace knn {

struct Problem final : gpulab::Problem {
  // `coordinates` holds search.n points, row by row. k must be less than n. `seed` picks the queries of a sample check.
  Problem(const Search& question, std::vector<float> coordinates, std::uint64_t seed);

  gpulab::Fields describe() const override;
  gpulab::Work work() const override;
  gpulab::Rate rate(double milliseconds) const override;
  void check() const override;
  gpulab::Fields result(std::optional<double> compute_ms) const override;
  std::vector<std::string> caveats() const override;
  void print(std::ostream& out) const override;
  void write_answer(std::ostream& out) const override;
  std::size_t size() const override { return search.n; }
  std::size_t footprint() const override { return sizeof(float) * (points.size() + 2 * distances.size()); }
  std::unique_ptr<gpulab::Problem> smaller(std::size_t n) const override;

  Search search;
  std::vector<float> points;
  std::vector<std::uint32_t> neighbours;  // k for each point
  std::vector<float> distances;           // to those neighbours, and not squared

 private:
  double true_distance(std::size_t a, std::size_t b) const;
  double tolerance(double distance) const;
  void find_reference_distances();
  std::optional<std::string> fault_in_list(std::size_t query) const;

  std::uint64_t seed_;
  std::vector<std::size_t> reference_queries_;  // all of them, or a sample
  std::vector<double> reference_distances_;     // k for each of those
};

}  // namespace knn
