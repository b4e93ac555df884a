// How `auto` chooses among the expert steps on a GPU. CUDA and OpenCL share it.
//
// A step's time follows from the shape, and from how many dimensions x and y really fill: ten readings of one slow
// signal may fill only two. If that could change the choice, each run measures it with the lesson's survey.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "../../expert/tree_forecast.hpp"
#include "expert/batch.hpp"
#include "expert/trees.hpp"

namespace mutual_info {

// The dimensions that each variable fills.
struct Filled {
  double x;
  double y;
};

// The forecasts are of milliseconds on an H100, to which their constants were fitted. Rows that are too few to fill the
// GPU take as long as `least_rows` would.
inline double busy_rows(const Estimator& estimator, double least_rows) {
  return std::hypot(static_cast<double>(estimator.n) * estimator.chunks(), least_rows);
}

// What one row spends on its list. A heap in memory is slower than registers.
inline double list_ms(const Estimator& estimator) {
  return (register_capacity(estimator.k) > 0 ? 1e-8 : 4e-8) * estimator.k * std::log2(estimator.n);
}

// Past 4 coordinates, a View no longer holds its own row in registers.
inline double pair_ms(const Estimator& estimator) {
  return estimator.width() > 4 ? 4.5e-9 * estimator.width() : 0.7e-9 + 1e-9 * estimator.width();
}

inline double brute_force_ms(const Estimator& estimator, Filled /*filled*/) {
  return 0.005 + busy_rows(estimator, 57'000) * (estimator.n * pair_ms(estimator) + list_ms(estimator));
}

// A row walks over a share of the others, and an outlier over many more.
inline double sorted_ms(const Estimator& estimator, Filled filled) {
  const double share = std::pow(static_cast<double>(estimator.k) / estimator.n, 1 / (filled.x + filled.y));
  return 0.017 + 3 * busy_rows(estimator, 35'000 / std::sqrt(share)) * share * estimator.n * pair_ms(estimator) +
         busy_rows(estimator, 35'000) * list_ms(estimator);
}

inline double tree_ms(const Estimator& estimator, Filled filled) {
  const double crowding = knn::even_crowding({.n = estimator.n, .k = estimator.k}, estimator.k, filled.x + filled.y);
  return knn::tree_build_ms(estimator.n, estimator.chunks()) +
         busy_rows(estimator, 16'000) * (1.9e-9 * crowding * joint_dims(estimator) + list_ms(estimator));
}

// The survey of one variable alone.
inline knn::Search survey_of(const Estimator& estimator, unsigned variable) {
  return {.n = estimator.n, .dims = estimator.dims(variable), .k = knn::leaf_slots, .norm = Norm::max};
}

// For that survey's k, the crowding doubles with each dimension.
inline double filled_dims(const knn::Search& search, const std::vector<std::uint32_t>& survey) {
  return std::clamp<double>(std::log2(knn::crowding(search, survey) / search.k), 1, search.dims);
}

struct Method {
  const char* name;
  double (*forecast_ms)(const Estimator&, Filled);
  std::function<gpulab::Action()> allocate;  // throws Skip
  gpulab::Action run = nullptr;
};

inline std::size_t fastest_of(const std::vector<Method>& methods, const Estimator& estimator, Filled filled) {
  const auto ms = [&](const Method& method) { return method.forecast_ms(estimator, filled); };
  return static_cast<std::size_t>(std::ranges::min_element(methods, {}, ms) - methods.begin());
}

// Those that are the fastest for some data, ready to run. One that cannot be allocated gives way to the next best.
inline std::vector<Method> allocate_contenders(std::vector<Method> methods, const Estimator& estimator,
                                               const std::vector<Filled>& kinds_of_data) {
  for (const Filled filled : kinds_of_data) {
    while (!methods[fastest_of(methods, estimator, filled)].run) {
      const auto best = methods.begin() + static_cast<std::ptrdiff_t>(fastest_of(methods, estimator, filled));
      try {
        best->run = best->allocate();
      } catch (const gpulab::Skip&) {
        methods.erase(best);
        if (methods.empty()) throw;
      }
    }
  }
  std::erase_if(methods, [](const Method& method) { return !method.run; });
  return methods;
}

// `Survey` is the back end's DistanceSurvey. The plan_ functions are those of the back end that `job` belongs to.
template <class Survey, class Job, class AnyBatch, class Workspace>
gpulab::Plan plan_fastest(const Job& job, const AnyBatch& first, Workspace& gpu) {
  constexpr double least_ms_to_survey = 0.6;  // the two surveys take about an eighth of this
  const Estimator estimator = job.estimator;
  const std::vector<Method> all{
      {"tuned-brute-force", brute_force_ms, [&] { return plan_brute_force(job, first, gpu); }},
      {"sorted", sorted_ms, [&] { return plan_sorted(job, first, gpu); }},
      {"tree", tree_ms, [&] { return plan_tree(job, first, gpu); }}};

  const Filled full{static_cast<double>(estimator.x_dims), static_cast<double>(estimator.y_dims)};
  std::vector<Filled> kinds_of_data{full};
  std::optional<std::pair<Survey, Survey>> surveys;
  if (all[fastest_of(all, estimator, full)].forecast_ms(estimator, full) >= least_ms_to_survey) {
    surveys.emplace(Survey(survey_of(estimator, of_x), gpu), Survey(survey_of(estimator, of_y), gpu));
    kinds_of_data.push_back({1, 1});
  }
  const std::vector<Method> methods = allocate_contenders(all, estimator, kinds_of_data);

  const auto picked = std::make_shared<std::size_t>(0);
  gpu.avoid_most_work();
  gpu.say_picked([=] { return std::string(methods[*picked].name); });
  return {[=] {
    if (surveys && methods.size() > 1) {
      // Neither survey counts, so neither reads its radii.
      const Filled filled{filled_dims(survey_of(estimator, of_x), surveys->first.take(job.x, job.x)),
                          filled_dims(survey_of(estimator, of_y), surveys->second.take(job.y, job.y))};
      *picked = fastest_of(methods, estimator, filled);
    }
    methods[*picked].run();
  }};
}

}  // namespace mutual_info
