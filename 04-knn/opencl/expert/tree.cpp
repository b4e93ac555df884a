// Launches tree.cl.
#include "opencl/expert/tree.hpp"

#include <optional>

#include "opencl/expert/distance_survey.hpp"
#include "opencl/expert/tree_build.hpp"

namespace knn::opencl {

gpulab::Action plan_tree_search(const Job& job, Workspace& gpu) {
  const Search search = job.search;
  const TreeBuilder of_points(search.chunk_points(), search.chunks, search.dims, gpu);
  std::optional<TreeBuilder> of_queries;
  if (orders_queries(search)) of_queries.emplace(search.chunk_queries(), search.chunks, search.dims, gpu);
  const TreeBuilder& ordering = of_queries ? *of_queries : of_points;
  const cl::Buffer order = ordering.rows();
  const cl_uint is_ordered = search.separate_queries == 0 || of_queries ? 1 : 0;
  const cl_ulong slots = is_ordered == 1 ? ordering.shape().all_slots() : search.separate_queries;

  const Kernel kernel = gpu.kernel("tree.cl", "search_tree",
                                   define("DIMS", search.dims) + define("EUCLIDEAN", search.norm == Norm::euclidean) +
                                       define("COUNTS_ONLY", search.counts_only()) +
                                       define("CAPACITY", tree_list_capacity(search.k)));
  const std::size_t items = gpu.group_size(128);
  return [=] {
    of_points.build(job.points, search.chunks);
    if (of_queries) of_queries->build(job.queries, search.chunks);
    of_points.launch(kernel, Grid(divide_up(slots, items), items), search, job.points, job.queries, job.neighbours,
                     job.distances, job.radii, job.counts, order, slots, is_ordered);
  };
}

std::function<double()> plan_tree_forecast(const Job& job, Workspace& gpu) {
  const DistanceSurvey survey(job.search, gpu);
  return [=] { return tree_ms(job.search, crowding(job.search, survey.take(job.points, job.radii))); };
}

Plan tree(const Job& job, Workspace& gpu) {
  gpu.avoid_most_work();
  return {plan_tree_search(job, gpu)};
}

}  // namespace knn::opencl
