// `auto`: picks one of the steps, by the shape of the problem and by a sample of its points.
//
// `bounds` is the general method: it finds out by itself whether its bounds pay, and otherwise works as `blocked` does.
// `cells` beats it where few dimensions, or tight clusters, leave few candidates to each box.
#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>

#include "cpu/expert/cells.hpp"
#include "cpu/expert/cycles.hpp"
#include "expert/known_dims.hpp"

namespace kmeans::cpu {

Plan serial(const Job& job, Workspace& cpu);
Plan openmp(const Job& job, Workspace& cpu);
Plan blocked(const Job& job, Workspace& cpu);
Plan bounds(const Job& job, Workspace& cpu);

namespace {

struct Method {
  std::string name;
  Plan plan;
};

// A run that may stop by itself is taken to be of a usual length.
double expected_passes(Stopping stopping) {
  constexpr std::uint32_t usual_iterations = 20;
  return 1.0 + (stopping.is_exact ? stopping.limit : std::min(stopping.limit, usual_iterations));
}

// What one more parallel loop costs, in cycles for each point.
double waking(Shape shape, Team team) { return team.size() > 1 ? 15'000.0 * team.size() / shape.n : 0; }

// Such a run ends before the code of a longer step has even been fetched from memory.
bool is_tiny(Shape shape, double passes) { return passes * shape.n * shape.k * (shape.dims + 1.0) < 2e4; }

// With few points, most blocks would be scouts, and keep their bounds whether or not those pay. And bounds need another
// parallel loop in each pass.
bool could_bounds_pay(Shape shape, double passes, Team team) {
  const double full_search = Cycles(shape).full_search;
  const double least_ratio = shape.n > 30'000 ? 2 : 4;
  return passes > 2 && full_search > least_ratio * Cycles::keeping_bounds(1) && full_search > 6 * waking(shape, team);
}

// Empty if the step declines the problem, as it does when its memory is not there.
template <class Prepare>
auto unless_skipped(const Prepare& prepare) -> std::optional<decltype(prepare())> try {
  return prepare();
} catch (const gpulab::Skip&) {
  return std::nullopt;
}

// Each step here needs less memory than the one before.
Method plan_general_method(const Job& job, Workspace& cpu, double passes) {
  if (is_tiny(job.shape, passes)) return {"serial", serial(job, cpu)};
  if (could_bounds_pay(job.shape, passes, Team(job.shape, cpu))) {
    if (const auto plan = unless_skipped([&] { return bounds(job, cpu); })) return {"bounds", *plan};
  }
  if (const auto plan = unless_skipped([&] { return blocked(job, cpu); })) return {"blocked", *plan};
  if (const auto plan = unless_skipped([&] { return openmp(job, cpu); })) return {"openmp", *plan};
  return {"serial", serial(job, cpu)};
}

// Forecasts a whole run, in cycles for each point. As in cycles.hpp, the plain numbers were fitted to timings.
class Forecast {
 public:
  Forecast(Shape shape, double passes, Team team)
      : shape_(shape), cycles_(shape), passes_(passes), waking_(waking(shape, team)) {}

  bool do_cells_win(double candidates) const {
    return with_cells(candidates) < std::min(with_full_search(), with_bounds(candidates));
  }

 private:
  double with_full_search() const {
    const double loading = 1.6 * cycles_.loading + (shape_.dims > most_known_dims ? 5 : 0);
    return passes_ * (loading + 1.4 * shape_.k * std::min(cycles_.score, cycles_.distance));
  }

  // Bounds spare more as the centroids come to rest, and more on data for which boxes too leave few candidates.
  double with_bounds(double candidates) const {
    const double overlap = std::sqrt(candidates / shape_.k);
    const double upkeep = waking_ + std::sqrt(cycles_.full_search) * (3 + 4 * overlap);
    return passes_ * upkeep + std::sqrt(passes_) * cycles_.full_search * (0.9 + 2 * overlap);
  }

  // The more dimensions, the more the boxes of a sample fall short of the real ones.
  double with_cells(double candidates) const {
    const double sorting = 90 + 9.0 * shape_.dims;
    const double filtering = static_cast<double>(choose_cell_count(shape_)) / shape_.n * (200 + 180 * candidates);
    const double rivals = candidates - 1;
    const double loading = std::min(rivals, 1.0) * (cycles_.loading + 3);
    return sorting + passes_ * (waking_ + filtering + loading + (1 + shape_.dims / 8.0) * rivals * cycles_.distance);
  }

  Shape shape_;
  Cycles cycles_;
  double passes_;
  double waking_;
};

}  // namespace

Plan pick_method(const Job& job, Workspace& cpu) {
  const double passes = expected_passes(job.stopping);
  const Method general = plan_general_method(job, cpu, passes);
  cpu.say_picked(general.name);

  // Even the sample takes time, so it is drawn only if `cells` could win.
  const Forecast forecast(job.shape, passes, Team(job.shape, cpu));
  if (!forecast.do_cells_win(1)) return general.plan;
  const auto cells = unless_skipped([&] { return std::make_shared<Cells>(job, cpu); }).value_or(nullptr);
  if (!cells) return general.plan;

  const auto took_cells = std::make_shared<bool>(false);
  cpu.say_picked([=] { return *took_cells ? "cells" : general.name; });
  return {[=] {
    cells->begin();
    *took_cells = forecast.do_cells_win(cells->estimate_candidates());
    *took_cells ? cells->finish() : general.plan.compute();
  }};
}

}  // namespace kmeans::cpu
