// How `auto` chooses on a GPU. CUDA and OpenCL share it.
//
// Among the methods that meet every pair, the shape of the search decides. Whether the k-d tree beats them may depend
// on the data too. If so, each run first takes the survey of tree_forecast.hpp.
#pragma once

#include <optional>
#include <vector>

#include "driver/gpu_workspace.hpp"
#include "expert/forecast.hpp"
#include "expert/tree_forecast.hpp"

namespace knn {

// What a product's error bound may cost on top of its forecast.
struct Risk {
  Groups groups;
  Precision precision;
  double exact_ms;     // for exact-tiles to answer every query
  double easy_ms = 0;  // for the product, if the bound costs nothing
};

struct Method {
  const char* name;
  double ms;
  std::function<gpulab::Plan()> set_up;  // throws Skip if the search, the device or the memory does not suit it
  std::optional<Risk> risk = std::nullopt;
};

// How far away the points are that pass the rerank's threshold, given the radius or the k-th distance.
inline float passing_distance(const Search& search, float distance, float query_norm, Precision precision) {
  precision.underflow = 0;  // which is in the scale of the quantised copy
  if (!search.counts_only()) distance = std::sqrt(score_limit(distance * distance, query_norm, search.dims, precision));
  return std::sqrt(highest_estimate(distance, query_norm, search.dims, precision));
}

// What a query costs if this many runs pass, as a share of its cost in exact-tiles. That grows until the query is hard.
inline double share_of_risk(const Search& search, const Groups& groups, double passing) {
  const double used = effort::rescored_points(groups, passing) / most_rescored(search, groups);
  return used < 1 ? used / 3 : 1;
}

// Before any look at the data, the points are taken to fill a ball evenly, in up to 16 dimensions. Even then a
// product's queries are hard if their neighbours are very near, or a large share of the points.
inline Method with_risk(const Search& search, Method product, Risk risk) {
  constexpr double ball_radius = 2;  // where a query's length is 1
  const double usual = effort::usually_passing(search);
  const double dims = std::min(search.dims, 16U);
  const auto distance = static_cast<float>(ball_radius * std::pow(usual / search.chunk_points(), 1 / dims));
  const double passing = usual * std::pow(passing_distance(search, distance, 1, risk.precision) / distance, dims);
  const double usual_share = share_of_risk(search, risk.groups, usual);
  risk.easy_ms = product.ms + (usual_share == 1 ? risk.exact_ms : 0);
  product.ms = risk.easy_ms + risk.exact_ms * (share_of_risk(search, risk.groups, passing) - usual_share);
  product.risk = risk;
  return product;
}

// The forecast after a look at the data. Half of the square of a sample's median distance stands for its squared length
// in the quantised copy.
inline double surveyed_ms(const Search& search, const Method& method, const std::vector<std::uint32_t>& survey) {
  if (!method.risk) return method.ms;
  const Risk& risk = *method.risk;
  double shares = 0;
  for (std::size_t sample = 0; sample < survey_samples; ++sample) {
    const Histogram histogram(search.norm, std::span(survey).subspan(sample * survey_bins, survey_bins));
    const auto median = static_cast<float>(histogram.distance_of_rank(search.chunk_points() / 2.0));
    const auto distance = static_cast<float>(search.counts_only() ? histogram.sample_radius()
                                                                  : histogram.distance_of_rank(search.k + 1.0));
    // Twins pass even where that distance is 0.
    const double passing = histogram.count_within(
        passing_distance(search, distance, median * median / 2, risk.precision) + std::numeric_limits<float>::min());
    shares += share_of_risk(search, risk.groups, std::max(0.0, passing - 2 * effort::usually_passing(search)));
  }
  return risk.easy_ms + risk.exact_ms * shares / survey_samples;
}

using Survey = std::function<std::vector<std::uint32_t>()>;

// Each throws Skip if there is no room for it.
struct TreeMethod {
  std::function<gpulab::Action()> set_up_search;
  std::function<Survey()> set_up_survey;
};

class Chooser {
 public:
  Chooser(const Search& search, TreeMethod tree, gpulab::GpuWorkspace& gpu)
      : search_(search), tree_(std::move(tree)), tree_forecast_(forecast_tree(search)), gpu_(gpu) {}

  // A method that cannot be set up gives way to the next best.
  gpulab::Plan choose(std::vector<Method> methods) const {
    std::ranges::sort(methods, {}, &Method::ms);
    gpulab::Plan plan;
    for (const Method& method : methods) {
      if (is_tree_sure_to_win(method) && gpu_.try_set_up([&] { plan = only_tree(); })) return plan;
      if (gpu_.try_set_up([&] { plan = method.set_up(); })) return with_tree_beside(method, plan);
      gpu_.withdraw_notes();
    }
    throw gpulab::Skip("none of its methods fits in the memory that is free");
  }

 private:
  double survey_ms() const { return 0.04 + 1.1e-8 * search_.chunk_points() * search_.dims; }

  // A product counts for a little more than its forecast, since the data may yet make its queries hard.
  static double pessimistic_ms(const Method& method) {
    return method.ms + (method.risk ? std::min(method.risk->exact_ms / 8, method.ms / 2) : 0);
  }

  bool is_tree_sure_to_win(const Method& method) const {
    const double otherwise_ms = is_worth_a_survey(method) ? method.ms + survey_ms() : pessimistic_ms(method);
    return search_.dims <= most_tree_dims && tree_forecast_.most_ms < otherwise_ms;
  }

  // The tree seldom does as well as it could, so the most that it could save must be well over the cost.
  bool is_worth_a_survey(const Method& method) const {
    return search_.dims <= most_tree_dims && pessimistic_ms(method) - tree_forecast_.least_ms > 2 * survey_ms();
  }

  static void say_tree(gpulab::Workspace& gpu) {
    gpu.withdraw_notes();
    gpu.avoid_most_work();
    gpu.say_picked("tree");
  }

  gpulab::Plan only_tree() const {
    gpulab::Plan plan{tree_.set_up_search()};
    say_tree(gpu_);
    return plan;
  }

  gpulab::Plan with_tree_beside(const Method& method, const gpulab::Plan& plan) const {
    gpulab::Action search_tree;
    Survey take_survey;
    const auto set_up_tree = [&] {
      search_tree = tree_.set_up_search();
      take_survey = tree_.set_up_survey();
    };
    if (!is_worth_a_survey(method) || !gpu_.try_set_up(set_up_tree)) {
      gpu_.say_picked(method.name);
      return plan;
    }
    gpu_.say_picked(method.name);
    return {[=, search = search_, &gpu = gpu_] {
      const std::vector<std::uint32_t> survey = take_survey();
      if (tree_ms(search, crowding(search, survey)) >= surveyed_ms(search, method, survey)) return plan.compute();
      search_tree();
      say_tree(gpu);
    }};
  }

  Search search_;
  TreeMethod tree_;
  TreeForecast tree_forecast_;
  gpulab::GpuWorkspace& gpu_;
};

}  // namespace knn
