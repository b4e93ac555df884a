// Picks the method with the least forecast. expert/choice.hpp says how, and expert/forecast.hpp what the prices are.
#include "distance_survey.cuh"
#include "expert/choice.hpp"
#include "half_rows.hpp"
#include "tree.cuh"
#include "variants.hpp"

namespace knn::cuda {
namespace {

// Each row is in the order of the fields of Effort, and was fitted to timings of many shapes.
constexpr Prices exact_tiles_ns{6300, 0.00011, 8.9e-5, 0.0012, 0.037, 0.53, 0.0054, 0.0015, 0.00048, 100, 71};
constexpr Prices shared_tiles_ns{5300, 0.00055, 1.2e-5, 0.00078, 5.8, 0.0024, 0, 0.024, 0.00034, 0, 8.3};
constexpr Prices plain_product_ns{4100, 0.0048, 0.00017, 0.0028, 2.8, 0, 0, 0.019, 0.00039, 0, 9};
constexpr Prices several_queries_ns{2000, 0.00034, 6.2e-5, 0, 5.8, 0, 0, 0.044, 0.00031, 0, 22};
constexpr Prices warp_select_ns{4100, 0.00036, 0.00057, 0.006, 9.6, 0.41, 0, 0.0012, 0.13, 0, 400};
constexpr Prices tiled_product_ns{17000, 4.6e-5, 5e-5, 0.0041, 0.87, 0.64, 0.0023, 0.0015, 0.0013, 340, 35};
constexpr Prices tensor_cores_ns{38000, 7.2e-5, 2.3e-6, 0.0033, 0.39, 0.41, 0.0086, 0.0016, 0.00091, 0, 160};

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
      method("several-queries", several_queries, effort::of_several_queries(search), several_queries_ns),
      method("warp-select", warp_select, effort::of_warp_select(search), warp_select_ns),
  };
  if (search.norm != Norm::euclidean) return methods;

  const Layout halves = half_layout(search, 128, 256, run_size_for(slabs_for(search)));
  const Effort in_halves = effort::with_groups(search, halves, slabs_for(search) * half_slab, true);
  methods.push_back(with_risk(search, method("tensor-cores", tensor_cores, in_halves, tensor_cores_ns),
                              {halves.groups, half_precision, exact.ms}));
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

}  // namespace knn::cuda
