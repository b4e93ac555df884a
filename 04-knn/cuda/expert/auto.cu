// Picks the method with the least forecast. expert/choice.hpp says how, and expert/forecast.hpp what the prices are.
#include "distance_survey.cuh"
#include "expert/choice.hpp"
#include "half_rows.hpp"
#include "tree.cuh"
#include "variants.hpp"

namespace knn::cuda {
namespace {

constexpr Prices exact_tiles_ns{6900, 0.00016, 9.4e-5, 0.0014, 0.041, 1.2, 0.0028, 0.0013, 0.00066, 110, 18};
constexpr Prices shared_tiles_ns{5700, 0.00096, 2.3e-5, 0.0087, 5.3, 0.27, 0, 0.016, 0.0003, 0, 8.3};
constexpr Prices plain_product_ns{4400, 0.0045, 0.00015, 0.0014, 2.6, 0.11, 0, 0.045, 0.00041, 0, 8.9};
constexpr Prices several_queries_ns{2500, 0.00043, 4.7e-5, 0.004, 5.9, 0, 0, 0, 0.00048, 0, 18};
constexpr Prices warp_select_ns{4200, 0.0015, 0.00072, 0.0061, 3.5, 0.24, 0, 0, 0.11, 56, 370};
constexpr Prices tiled_product_ns{18000, 7.5e-5, 5.1e-5, 0.0049, 1.1, 1.3, 0, 0.0015, 0.0027, 230, 130};
constexpr Prices tensor_cores_ns{37000, 9.9e-5, 2.2e-6, 0.0041, 0.33, 0.73, 0.0014, 0.0035, 0.00099, 54, 72};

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
  methods.push_back(with_risk(search, method("tiled-product", tiled_product, effort::of_tiled_product(search), tiled_product_ns),
                              {tiled::layout_for(search).groups, float_precision, exact.ms}));
  return methods;
}

}  // namespace

Plan pick_method(const Job& job, Workspace& gpu) {
  const TreeMethod tree{[&] { return plan_tree_search(job, gpu); },
                        [&] { return [job, survey = DistanceSurvey(job.search, gpu)] { return survey.take(job.points, job.radii); }; }};
  return Chooser(job.search, tree, gpu).choose(methods_for(job, gpu));
}

}  // namespace knn::cuda
