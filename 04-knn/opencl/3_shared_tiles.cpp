// Launches 3_shared_tiles.cl and 4_several_queries.cl, which differ only in the queries that a work-item takes.
#include "gpu_shapes.hpp"
#include "job.hpp"

namespace knn::opencl {
namespace {

Plan through_tiles(const Job& job, Workspace& gpu, const std::string& file, std::size_t item_queries) {
  const std::string options =
      job.options_with_registers() + define("WIDTH", register_width(job.search)) + define("ITEM_QUERIES", item_queries);
  const Kernel kernel = gpu.kernel(file, "search_all", options);
  const std::size_t items = gpu.group_size(128);
  const auto chunk_groups = static_cast<cl_uint>(divide_up(job.search.chunk_queries(), items * item_queries));
  const Grid grid(std::size_t{chunk_groups} * job.search.chunks, items);
  return {[=] { job.launch(kernel, grid, chunk_groups); }};
}

}  // namespace

Plan shared_tiles(const Job& job, Workspace& gpu) { return through_tiles(job, gpu, "3_shared_tiles.cl", 1); }

Plan several_queries(const Job& job, Workspace& gpu) { return through_tiles(job, gpu, "4_several_queries.cl", 2); }

}  // namespace knn::opencl
