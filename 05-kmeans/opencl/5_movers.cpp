// Launches 5_movers.cl.
#include "device_loop.hpp"
#include "lane_room.hpp"

namespace kmeans::opencl {

Plan movers(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  if (shape.dims > most_known_dims || shape.k > 256)
    throw gpulab::Skip("it is for up to 4 dimensions and 256 clusters");
  const DeviceLoop loop(job, gpu);
  const Totals& totals = loop.totals;
  const auto kernel = kernels_of("5_movers.cl", gpu, shape.dims);
  const Kernel cluster = kernel("cluster");
  const Kernel widen_labels = kernel("widen_labels");
  const cl::Buffer labels = gpu.scratch<cl_uchar>(shape.n);
  const LaneRoom room(shape, local_bytes(gpu));
  const std::size_t tile = group_items * own_points(shape.dims);
  const Grid point_grid = lasting_grid(shape.n, tile, gpu);
  const cl::CommandQueue& queue = gpu.queue();

  const auto iterate = [=] {
    cluster(point_grid, shape, job.points, job.centroids, labels, totals.reach, totals.scales, totals.sums,
            totals.counts, room.copies, local_array(room.bytes), loop.progress);
    loop.new_centroid(queue);
  };
  return {[=] {
    loop.run_chain([] {}, iterate);
    widen_labels(Grid(gpulab::divide_up(shape.n, tile), group_items), shape.n, labels, job.labels);
  }};
}

}  // namespace kmeans::opencl
