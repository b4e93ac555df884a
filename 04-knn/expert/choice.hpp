// How `auto` chooses on a GPU. CUDA and OpenCL share it.
//
// Among the methods that meet every pair, the shape of the search decides. Whether the k-d tree beats them may depend on
// the data too. If so, each run first takes the survey of tree_forecast.hpp.
#pragma once

#include <memory>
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
  double exact_ms;  // for exact-tiles to answer every query
};

struct Method {
  const char* name;
  double ms;
  std::function<gpulab::Plan()> set_up;  // throws Skip if the search, the device or the memory does not suit it
  std::optional<Risk> risk = std::nullopt;
};

// For a query that has this many runs pass. The rerank costs more and more, until the query is hard.
inline double share_of_risk(const Search& search, const Groups& groups, double passing) {
  return std::min(1.0, effort::rescored_points(groups, passing) / most_rescored(search, groups));
}

// With few points for each neighbour, a product's queries are hard whatever the data.
inline Method with_risk(const Search& search, Method product, const Risk& risk) {
  if (share_of_risk(search, risk.groups, effort::usually_passing(search)) == 1) product.ms += risk.exact_ms;
  product.risk = risk;
  return product;
}

// Works out the rerank's threshold for each sample, and how many points pass it. Half of the square of a sample's
// median distance stands for its squared length in the quantised copy.
inline double surveyed_ms(const Search& search, const Method& method, const std::vector<std::uint32_t>& survey) {
  if (!method.risk) return method.ms;
  const Precision precision{method.risk->precision.rounding, 0};
  double shares = 0;
  for (std::size_t sample = 0; sample < survey_samples; ++sample) {
    const Histogram histogram(search.norm, std::span(survey).subspan(sample * survey_bins, survey_bins));
    const auto squared = [&](double rank) { return static_cast<float>(std::pow(histogram.distance_of_rank(rank), 2)); };
    const float norm = squared(search.chunk_points() / 2.0) / 2;
    const float distance = search.counts_only() ? static_cast<float>(histogram.sample_radius())
                                                : std::sqrt(score_limit(squared(search.k + 1.0), norm, search.dims, precision));
    const double passing = histogram.count_within(std::sqrt(highest_estimate(distance, norm, search.dims, precision)) + std::numeric_limits<float>::min());
    shares += share_of_risk(search, method.risk->groups, std::max(0.0, passing - 2 * effort::usually_passing(search)));
  }
  return method.ms + method.risk->exact_ms * shares / survey_samples;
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
      if (is_tree_possible() && tree_forecast_.most_ms < method.ms && gpu_.try_set_up([&] { plan = only_tree(); })) return plan;
      if (gpu_.try_set_up([&] { plan = method.set_up(); })) return with_tree_beside(method, plan);
    }
    throw gpulab::Skip("none of its methods fits in the memory that is free");
  }

 private:
  static constexpr double survey_ms = 0.03;

  bool is_tree_possible() const { return search_.dims <= most_tree_dims; }

  gpulab::Plan only_tree() const {
    gpulab::Plan plan{tree_.set_up_search()};
    gpu_.avoid_most_work();
    gpu_.say_picked("tree");
    return plan;
  }

  gpulab::Plan with_tree_beside(const Method& method, const gpulab::Plan& plan) const {
    gpulab::Action search_tree;
    Survey take_survey;
    const auto set_up_tree = [&] {
      search_tree = tree_.set_up_search();
      take_survey = tree_.set_up_survey();
    };
    if (!is_tree_possible() || tree_forecast_.least_ms + survey_ms >= method.ms || !gpu_.try_set_up(set_up_tree)) {
      gpu_.say_picked(method.name);
      return plan;
    }
    const auto took_tree = std::make_shared<bool>();
    gpu_.avoid_most_work();
    gpu_.say_picked([=] { return *took_tree ? "tree" : method.name; });
    return {[=, search = search_] {
      const std::vector<std::uint32_t> survey = take_survey();
      *took_tree = tree_ms(search, crowding(search, survey)) < surveyed_ms(search, method, survey);
      *took_tree ? search_tree() : plan.compute();
    }};
  }

  Search search_;
  TreeMethod tree_;
  TreeForecast tree_forecast_;
  gpulab::GpuWorkspace& gpu_;
};

}  // namespace knn
