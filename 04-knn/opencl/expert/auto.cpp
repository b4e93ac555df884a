// Picks the method with the least forecast. expert/choice.hpp says how, and expert/forecast.hpp what the prices are.
#include "expert/choice.hpp"
#include "opencl/expert/distance_survey.hpp"
#include "opencl/expert/tree.hpp"
#include "opencl/expert/variants.hpp"

namespace knn::opencl {
namespace {

constexpr Prices exact_tiles_ns{7900, 4.4e-5, 8.7e-5, 0.0016, 0.036, 0, 0.0051, 0.0023, 4.7e-5, 92, 130};
constexpr Prices shared_tiles_ns{5200, 0.0015, 1.2e-5, 0.0017, 5.9, 0, 0, 0.026, 0.00025, 0, 8.4};
constexpr Prices plain_product_ns{18000, 0.004, 0.00014, 0.0016, 3, 0.13, 0, 0.01, 7.1e-5, 0, 4.1};
constexpr Prices several_queries_ns{4700, 0.0001, 7.7e-5, 0, 5.5, 0, 0, 0.046, 0.0002, 0, 29};
constexpr Prices any_shape_ns{5100, 0, 0.00061, 0.033, 38, 0, 0, 0.037, 0.00016, 0, 1};
constexpr Prices tiled_product_ns{1200, 0, 6.3e-5, 0.0057, 0.92, 0.85, 0.0038, 0.0023, 3.1e-5, 580, 180};

std::vector<Method> methods_for(const Job& job, Workspace& gpu) {
  const Search& search = job.search;
  const auto method = [&](const char* name, auto& variant, const Effort& needs, const Prices& prices) {
    return Method{name, forecast_ms(needs, prices), [&] { return variant(job, gpu); }};
  };
  const Method exact = method("exact-tiles", exact_tiles, effort::of_exact_tiles(search), exact_tiles_ns);
  std::vector methods{
      exact,
      method("shared-tiles", shared_tiles, effort::of_shared_tiles(search), shared_tiles_ns),
      method("plain-product", plain_product, effort::of_plain_product(search), plain_product_ns),
      method("any-shape", any_shape, effort::of_any_shape(search), any_shape_ns),
      method("several-queries", several_queries, effort::of_several_queries(search), several_queries_ns),
  };
  if (search.norm != Norm::euclidean) return methods;
  methods.push_back(
      with_risk(search, method("tiled-product", tiled_product, effort::of_tiled_product(search), tiled_product_ns),
                {tiled::layout_for(search).groups, float_precision, exact.ms}));
  return methods;
}

}  // namespace

Plan pick_method(const Job& job, Workspace& gpu) {
  const TreeMethod tree{
      [&] { return plan_tree_search(job, gpu); },
      [&] { return [job, survey = DistanceSurvey(job.search, gpu)] { return survey.take(job.points, job.radii); }; }};
  return Chooser(job.search, tree, gpu).choose(methods_for(job, gpu));
}

}  // namespace knn::opencl
