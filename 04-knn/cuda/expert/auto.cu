// Picks the method with the least forecast. expert/choice.hpp says how, and expert/forecast.hpp what the prices are.
#include "distance_survey.cuh"
#include "expert/choice.hpp"
#include "half_rows.hpp"
#include "tree.cuh"
#include "variants.hpp"

namespace knn::cuda {
namespace {

constexpr Prices exact_tiles_ns{6200, 0.00011, 9e-5, 0.0012, 0.038, 0.5, 0.0054, 0.0015, 0.00047, 100, 72};
constexpr Prices shared_tiles_ns{5200, 0.0015, 1.2e-5, 0.0017, 5.9, 0, 0, 0.026, 0.00025, 0, 8.4};
constexpr Prices plain_product_ns{3800, 0.0055, 0.00017, 0.0021, 2.8, 0, 0, 0.013, 0.00033, 0, 8.9};
constexpr Prices several_queries_ns{1700, 0.00037, 6e-5, 0.0049, 5.8, 0, 0, 0.045, 0.0003, 0, 22};
constexpr Prices warp_select_ns{4200, 0.00021, 0.00056, 0.0066, 9.1, 0.4, 0, 0.0012, 0.13, 0, 400};
constexpr Prices tiled_product_ns{17000, 5.1e-5, 5e-5, 0.0042, 0.82, 0.43, 0.002, 0.0016, 0.0015, 330, 44};
constexpr Prices tensor_cores_ns{39000, 7.2e-5, 2.4e-6, 0.0033, 0.42, 0.19, 0.0062, 0.0017, 0.0012, 0, 81};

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
