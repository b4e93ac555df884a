// Launches tree.cl.
#include "opencl/expert/tree.hpp"

#include <optional>

#include "opencl/expert/tree_build.hpp"

namespace knn::opencl {
namespace {

// How many heaps of k places a work-group keeps in 32 KiB, which is the least local memory that a device may have. With
// very few, global memory is faster, and this is 0.
std::size_t local_heaps_for(std::uint32_t k) {
  if (tree_list_capacity(k) > 0 || k > 1024) return 0;
  return std::min<std::size_t>(32, 32'768 / sizeof(Neighbour) / k);
}

}  // namespace

gpulab::Action plan_tree_search(const Job& job, Workspace& gpu) {
  const Search search = job.search;
  const TreeBuilder of_points(search.chunk_points(), search.chunks, search.dims, gpu);
  std::optional<TreeBuilder> of_queries;
  if (orders_queries(search)) of_queries.emplace(search.chunk_queries(), search.chunks, search.dims, gpu);
  const TreeBuilder& ordering = of_queries ? *of_queries : of_points;
  const cl::Buffer order = ordering.rows();
  const cl_uint is_ordered = search.separate_queries == 0 || of_queries ? 1 : 0;
  const cl_ulong slots = is_ordered == 1 ? ordering.shape().all_slots() : search.separate_queries;

  const std::size_t local_heaps = local_heaps_for(search.k);
  const std::size_t items = local_heaps > 0 ? local_heaps : gpu.group_size(128);
  std::string options = define("DIMS", search.dims) + define("EUCLIDEAN", search.norm == Norm::euclidean) +
                        define("COUNTS_ONLY", search.counts_only()) + define("CAPACITY", tree_list_capacity(search.k));
  if (local_heaps > 0) options += define("LOCAL_HEAPS", local_heaps) + define("HEAP_PLACES", search.k);
  const Kernel kernel = gpu.kernel("tree.cl", "search_tree", options);
  return [=] {
    of_points.build(job.points, search.chunks);
    if (of_queries) of_queries->build(job.queries, search.chunks);
    of_points.launch(kernel, Grid(divide_up(slots, items), items), search, job.points, job.queries, job.neighbours,
                     job.distances, job.radii, job.counts, order, slots, is_ordered);
  };
}

Plan tree(const Job& job, Workspace& gpu) {
  gpu.avoid_most_work();
  return {plan_tree_search(job, gpu)};
}

}  // namespace knn::opencl
