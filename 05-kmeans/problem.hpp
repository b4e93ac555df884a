// Sort points into k clusters by Lloyd's algorithm, from a start that every variant shares.
#pragma once

#include <vector>

#include "checking/checker.hpp"
#include "harness/problem.hpp"
#include "input/start.hpp"
#include "io/table.hpp"

namespace kmeans {

struct Settings {
  Stopping stopping;
  Init init = Init::plus_plus;
  std::uint64_t seed = 1;
  bool only_answer = false;  // --answer
};

struct Problem final : gpulab::Problem, gpulab::CheckedInSteps {
  // `coordinates` holds sizes.n points, row by row. k must be at most n.
  Problem(Shape sizes, const Settings& chosen, std::vector<float> coordinates);
  Problem(const Problem&) = delete;  // the checker looks at `points`
  Problem& operator=(const Problem&) = delete;

  gpulab::Fields describe() const override;
  gpulab::Work work() const override;
  gpulab::Rate rate(double milliseconds) const override;
  void check() const override;
  void check_steps(const std::function<void()>& run_again) override;
  gpulab::Fields result(std::optional<double> compute_ms) const override;
  std::vector<std::string> caveats() const override;
  void require_accurate_answer() const override;
  gpulab::Fields picture() const override;
  void print(std::ostream& out) const override;
  void write_answer(std::ostream& out) const override;
  std::size_t size() const override { return shape.n; }
  std::size_t footprint() const override { return sizeof(float) * (points.size() + size() + 2 * start.size()); }
  std::unique_ptr<gpulab::Problem> smaller(std::size_t n) const override;
  std::vector<std::unique_ptr<gpulab::Problem>> traps() const override;

  const std::vector<std::uint32_t>& reference_labels() const { return checker_.reference().labels; }

  Shape shape;
  Settings settings;
  std::vector<float> points;
  std::vector<float> start;  // the first centroids
  Clustering answer;

  std::vector<gpulab::Exact> origin;            // what was subtracted from each of the user's coordinates
  std::optional<std::vector<double>> unvetted;  // Table::before_rounding, while it waits for the answer's labels
  bool is_private = false;                      // whether the points must stay out of the record

 private:
  std::uint32_t iterations() const;

  Checker checker_;
  bool is_cut_short_ = false;  // while check_steps() runs a variant again
  std::string steps_checked_;
};

}  // namespace kmeans
