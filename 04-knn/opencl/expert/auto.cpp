// Picks the method with the least forecast. expert/choice.hpp says how, and expert/forecast.hpp what the prices are.
#include "expert/choice.hpp"
#include "opencl/expert/distance_survey.hpp"
#include "opencl/expert/tree.hpp"
#include "opencl/expert/variants.hpp"

namespace knn::opencl {
namespace {

constexpr Prices exact_tiles_ns{7300, 3.9e-5, 8.9e-5, 0.0021, 0.052, 0, 0.0053, 0.0019, 0.00035, 29, 130};
constexpr Prices shared_tiles_ns{5400, 2e-5, 0.00013, 0.0013, 7.2, 0.057, 0, 0.0019, 0.00032, 0, 6};
constexpr Prices plain_product_ns{5000, 0.002, 0.00014, 0.0027, 3, 0, 0, 0.00074, 0.00036, 0, 6.9};
constexpr Prices several_queries_ns{3800, 9.9e-5, 8e-5, 0, 5.9, 0, 0, 0.032, 0.0007, 0, 30};
constexpr Prices any_shape_ns{3100, 0.0004, 0.00044, 0.039, 39, 0, 0, 0.041, 0.00011, 0, 10};
constexpr Prices tiled_product_ns{3000, 0, 6.2e-5, 0.0053, 0.84, 1.2, 0.004, 0.0014, 3.9e-5, 570, 190};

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
