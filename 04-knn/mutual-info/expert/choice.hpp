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
#include "driver/gpu_workspace.hpp"
#include "expert/batch.hpp"
#include "expert/trees.hpp"

namespace mutual_info {

// The dimensions that each variable fills.
struct Filled {
  double x;
  double y;
};

// Where the back ends differ.
struct Traits {
  std::uint32_t most_held_width;  // of a View that holds its own row in registers
  bool builds_side_by_side;       // the joint trees and those that count
};

// Milliseconds on an H100, to which the constants were fitted.
class Forecast {
 public:
  Forecast(const Estimator& estimator, Traits traits, Filled filled)
      : estimator_(estimator), traits_(traits), joint_filled_(filled.x + filled.y) {}

  double brute_force_ms() const { return busy_rows(63'000) * (estimator_.n * pair_ms() + list_ms()); }

  // A row walks over a share of the others, and an outlier over many more.
  double sorted_ms() const {
    const double share = std::pow(static_cast<double>(estimator_.k) / estimator_.n, 1 / joint_filled_);
    const double slowdown = estimator_.width() == 1 ? 2.3 : 4.7;  // of a pair, against brute force
    return 0.018 + slowdown * busy_rows(43'000 / std::sqrt(share)) * share * estimator_.n * pair_ms() +
           busy_rows(43'000) * list_ms();
  }

  double tree_ms() const {
    const double crowding = knn::even_crowding({.n = estimator_.n, .k = estimator_.k}, estimator_.k, joint_filled_);
    return 0.023 + 1e-7 * busy_rows(0) + knn::tree_build_ms(estimator_.n, estimator_.chunks()) +
           (traits_.builds_side_by_side ? 0 : knn::tree_build_ms(estimator_.n, 2)) +
           busy_rows(17'000) * (1.8e-9 * crowding * joint_dims(estimator_) + list_ms() / 2);
  }

 private:
  // Rows that are too few to fill the GPU take as long as `least_rows` would.
  double busy_rows(double least_rows) const {
    return std::hypot(static_cast<double>(estimator_.n) * estimator_.chunks(), least_rows);
  }

  // What one row spends on its list. A heap in memory is slower than registers.
  double list_ms() const {
    return (register_capacity(estimator_.k) > 0 ? 1e-8 : 4e-8) * estimator_.k * std::log2(estimator_.n);
  }

  double pair_ms() const {
    const std::uint32_t width = estimator_.width();
    return width > traits_.most_held_width ? 5.5e-10 * width * std::min(width, 8U) : 6.6e-10 * (width + 1);
  }

  Estimator estimator_;
  Traits traits_;
  double joint_filled_;
};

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
  double (Forecast::*ms)() const;
  std::function<gpulab::Action()> set_up;  // throws Skip if the problem, the device or the memory does not suit it
  gpulab::Action run = nullptr;
};

template <class Methods>
auto fastest_of(Methods& methods, const Forecast& forecast) {
  return std::ranges::min_element(methods, {}, [&](const Method& method) { return (forecast.*method.ms)(); });
}

// Sets up the fastest method for one kind of data, and returns its time. One that cannot be set up is dropped.
inline double set_up_fastest(std::vector<Method>& methods, const Forecast& forecast, gpulab::GpuWorkspace& gpu) {
  while (!methods.empty()) {
    const auto best = fastest_of(methods, forecast);
    if (best->run || gpu.try_set_up([&] { best->run = best->set_up(); })) return (forecast.*best->ms)();
    methods.erase(best);
  }
  throw gpulab::Skip("none of its methods can run on this device");
}

// `Survey` is the back end's DistanceSurvey. The plan_ functions are those of the back end that `job` belongs to.
template <class Survey, class Job, class AnyBatch, class Workspace>
gpulab::Plan plan_fastest(const Job& job, const AnyBatch& first, Traits traits, Workspace& gpu) {
  constexpr double least_ms_to_survey = 0.6;  // the two surveys take about an eighth of this
  const Estimator estimator = job.estimator;
  std::vector<Method> methods{
      {"tuned-brute-force", &Forecast::brute_force_ms, [&] { return plan_brute_force(job, first, gpu); }},
      {"sorted", &Forecast::sorted_ms, [&] { return plan_sorted(job, first, gpu); }},
      {"tree", &Forecast::tree_ms, [&] { return plan_tree(job, first, gpu); }}};

  const Filled full{static_cast<double>(estimator.x_dims), static_cast<double>(estimator.y_dims)};
  std::optional<std::pair<Survey, Survey>> surveys;
  const auto set_up_surveys = [&] {
    surveys.emplace(Survey(survey_of(estimator, of_x), gpu), Survey(survey_of(estimator, of_y), gpu));
  };
  if (set_up_fastest(methods, {estimator, traits, full}, gpu) >= least_ms_to_survey && gpu.try_set_up(set_up_surveys)) {
    set_up_fastest(methods, {estimator, traits, {1, 1}}, gpu);
  }
  std::erase_if(methods, [](const Method& method) { return !method.run; });

  const auto picked = std::make_shared<Method>(methods.front());
  if (methods.size() > 1 || picked->ms != &Forecast::brute_force_ms) gpu.avoid_most_work();
  gpu.say_picked([=] { return std::string(picked->name); });
  return {[=] {
    if (surveys && methods.size() > 1) {
      const auto best_for = [&](Filled filled) { return fastest_of(methods, {estimator, traits, filled}); };
      // Neither survey counts, so neither reads its radii. The second is left out if it could make no difference.
      Filled filled{filled_dims(survey_of(estimator, of_x), surveys->first.take(job.x, job.x)), full.y};
      if (best_for(filled) != best_for({filled.x, 1})) {
        filled.y = filled_dims(survey_of(estimator, of_y), surveys->second.take(job.y, job.y));
      }
      *picked = *best_for(filled);
    }
    picked->run();
  }};
}

}  // namespace mutual_info
