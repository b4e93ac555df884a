// `auto`: picks one of the steps, by the shape of the problem and by a sample of its points. work.hpp has the units.
//
// `bounds` is the general method: it finds out by itself whether its bounds pay, and otherwise works as `blocked` does.
// `cells` beats it where few dimensions, or tight clusters, leave few candidates to each box.
#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>

#include <cstdio>
#include <cstdlib>
#include "cpu/expert/cells.hpp"
#include "cpu/expert/work.hpp"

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

// Such a run ends before the code of a longer step has even been fetched from memory.
bool is_tiny(Shape shape, double passes) { return passes * shape.n * shape.k * (shape.dims + 1.0) < 2e4; }

bool could_bounds_pay(Shape shape, double passes) {
  const Work work(shape);
  return passes > 2 && work.full_search() > 2 * work.keeping_bounds(1);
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
  if (could_bounds_pay(job.shape, passes)) {
    if (const auto plan = unless_skipped([&] { return bounds(job, cpu); })) return {"bounds", *plan};
  }
  if (const auto plan = unless_skipped([&] { return blocked(job, cpu); })) return {"blocked", *plan};
  if (const auto plan = unless_skipped([&] { return openmp(job, cpu); })) return {"openmp", *plan};
  return {"serial", serial(job, cpu)};
}

// The work of a whole run, for each point. Bounds spare more of a full search as the centroids come to rest.
double work_without_cells(Shape shape, double passes) {
  const Work work(shape);
  const double full = std::min(work.full_search(), work.loading() + shape.k * work.distance());
  const double with_bounds = passes * (work.cycles(35) + 0.05 * full) + 1.4 * std::sqrt(passes) * full;
  return std::min(passes * full, with_bounds);
}

double work_with_cells(Shape shape, double passes, double cells, double candidates) {
  const Work work(shape);
  const double sorting = work.cycles(25 + 3.0 * shape.dims);
  const double filtering = work.cycles(cells / shape.n * (400 + candidates * (30 + 8.0 * shape.dims)));
  const double searching = std::min(candidates - 1, 1.0) * work.loading() + (candidates - 1) * work.distance();
  return sorting + passes * (filtering + searching);
}

}  // namespace

Plan pick_method(const Job& job, Workspace& cpu) {
  const Shape shape = job.shape;
  const double passes = expected_passes(job.stopping);
  const Method general = plan_general_method(job, cpu, passes);
  const auto would_cells_win = [=](double candidates) {
    return work_with_cells(shape, passes, static_cast<double>(choose_cell_count(shape)), candidates) <
           work_without_cells(shape, passes);
  };
  const std::shared_ptr<Cells> cells = would_cells_win(1) || getenv("TRACE") ? unless_skipped([&] { return std::make_shared<Cells>(job, cpu); }).value_or(nullptr) : nullptr;

  const auto took_cells = std::make_shared<bool>(false);
  cpu.say_picked([=] { return *took_cells ? "cells" : general.name; });
  if (!cells) return general.plan;
  return {[=] {
    cells->begin();
    const double c = cells->estimate_candidates();
    if (getenv("TRACE"))
      printf(" <c %.1f %.2f>", c,
             work_with_cells(shape, passes, static_cast<double>(choose_cell_count(shape)), c) /
                 work_without_cells(shape, passes));  // TUNE
    *took_cells = would_cells_win(c);
    *took_cells ? cells->finish() : general.plan.compute();
  }};
}

}  // namespace kmeans::cpu
