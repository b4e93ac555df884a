// Launches the four parts of suspects.hpp: 6_tiled_product.cl and suspects.cl.
#include "device_loop.hpp"
#include "suspects.hpp"

namespace kmeans::opencl {

Plan tiled_product(const Job& job, Workspace& gpu) {
  // As in the kernels.
  constexpr std::size_t slab = 8;
  constexpr std::size_t run = 64;
  constexpr std::size_t point_tile = 128;

  const Shape shape = job.shape;
  require_suspects_fit(shape);
  const DeviceLoop loop(job, gpu);
  const Totals& totals = loop.totals;
  const auto kernel = kernels_of("6_tiled_product.cl", gpu);
  const Kernel choose_centre = kernel("choose_centre");
  const Kernel copy_points = kernel("copy_points");
  const Kernel copy_centroids = kernel("copy_centroids");
  const Kernel find_suspects = kernel("find_suspects");
  const Kernel settle = kernel("settle");

  const auto slabs = static_cast<cl_uint>(gpulab::divide_up(shape.dims, slab));
  const auto width = static_cast<cl_uint>(slabs * slab);
  const auto centroid_runs = static_cast<cl_uint>(gpulab::divide_up(shape.k, run));
  const std::size_t point_tiles = gpulab::divide_up(shape.n, point_tile);
  const cl::Buffer centre = gpu.scratch<float>(shape.dims);
  const cl::Buffer rough_points = gpu.scratch<float>(point_tiles * point_tile * width);
  const cl::Buffer point_slacks = gpu.scratch<float>(point_tiles * point_tile);
  const cl::Buffer rough_centroids = gpu.scratch<float>(centroid_runs * run * width);
  const cl::Buffer half_norms = gpu.scratch<float>(centroid_runs * run);
  const cl::Buffer centroid_slacks = gpu.scratch<float>(centroid_runs * run);
  const cl::Buffer suspects = gpu.scratch<Suspect>(point_tiles * point_tile * groups);
  const Grid point_grid(point_tiles, point_tile);
  const cl::CommandQueue& queue = gpu.queue();

  const auto prepare = [=] {
    choose_centre(grid_for(shape.dims), shape, job.points, centre);
    copy_points(point_grid, shape, job.points, centre, width, rough_points, point_slacks);
  };
  const auto iterate = [=] {
    copy_centroids(Grid(centroid_runs, run), shape, job.centroids, centre, width, rough_centroids, half_norms,
                   centroid_slacks);
    find_suspects(point_grid, slabs, centroid_runs, rough_points, point_slacks, rough_centroids, half_norms,
                  centroid_slacks, suspects, loop.progress);
    settle(grid_for(shape.n), shape, job.points, job.centroids, suspects, job.labels, totals.scales, totals.sums,
           totals.counts, loop.progress);
    loop.new_centroid(queue);
  };
  return {[=] { loop.run_chain(prepare, iterate); }};
}

}  // namespace kmeans::opencl
