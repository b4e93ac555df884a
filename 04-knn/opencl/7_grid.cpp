// Launches 7_grid.cl.
#include "cell_grid.hpp"
#include "job.hpp"
#include "plain.hpp"

namespace knn::opencl {

Plan grid(const Job& job, Workspace& gpu) {
  const Sizes sizes = plain_sizes(job.search);
  require_list_fits(sizes);
  const std::string options =
      define("LIST_PLACES", list_places) + define("WIDTH", query_width(sizes.dims)) + define("BOX_COUNT", box_count);
  const int side = grid_side(sizes, gpu);
  const Kernel find_boxes = gpu.kernel("7_grid.cl", "find_boxes", options);
  const Kernel place_grid = gpu.kernel("7_grid.cl", "place_grid", options);
  const Kernel chain_points = gpu.kernel("7_grid.cl", "chain_points", options);
  const Kernel find_nearest = gpu.kernel("7_grid.cl", "find_nearest", options);
  const auto cells = static_cast<std::size_t>(side) * static_cast<std::size_t>(side);
  const cl::Buffer boxes = gpu.scratch<Box>(box_count);
  const cl::Buffer placed = gpu.scratch<CellGrid>(1);
  const cl::Buffer first = gpu.scratch<cl_uint>(cells);
  const cl::Buffer next = gpu.scratch<cl_uint>(sizes.points);
  const std::size_t items = gpu.group_size(128);
  const Grid for_points(divide_up(sizes.points, items), items);
  const Grid for_queries(divide_up(sizes.queries, items), items);
  return {[=, &gpu] {
    gpu.queue().enqueueFillBuffer(first, end_of_chain, 0, cells * sizeof(cl_uint));
    find_boxes(Grid(box_count / 32, 32), sizes, job.points, boxes);
    place_grid(Grid(1, 1), boxes, side, placed);
    chain_points(for_points, sizes, job.points, placed, first, next);
    find_nearest(for_queries, sizes, job.points, job.queries, placed, first, next, job.neighbours, job.distances);
  }};
}

}  // namespace knn::opencl
