// Launches 2_shared_sums.cl. The host runs the loop of lloyd.hpp, and reads one flag back on each iteration.
#include "lane_room.hpp"
#include "totals.hpp"

namespace kmeans::opencl {

Plan shared_sums(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const auto near_centroids = cl::Local(shape.centroid_values() * sizeof(float));
  const auto own_sums = cl::Local(shape.centroid_values() * sizeof(cl_ulong));
  const auto own_counts = cl::Local(shape.k * sizeof(cl_uint));
  if (own_sums.size_ + own_counts.size_ + drivers_share > local_bytes(gpu)) {
    throw gpulab::Skip("its sums do not fit in local memory");
  }
  const Totals totals(job, gpu);
  const Kernel assign_labels = kernels_of("2_shared_sums.cl", gpu)("assign_labels");
  const Kernel add_to_clusters = kernels_of("2_shared_sums.cl", gpu)("add_to_clusters");
  const cl::Buffer changed = gpu.scratch<cl_uint>(1);
  const Grid point_grid = lasting_grid(shape.n, group_items, gpu);
  const cl::CommandQueue& queue = gpu.queue();

  const auto assign = [=] {
    zero(queue, changed, 1);
    assign_labels(point_grid, shape, job.points, job.centroids, job.labels, changed, near_centroids);
    cl_uint any = 0;
    CL_CHECK(queue.enqueueReadBuffer(changed, CL_TRUE, 0, sizeof(any), &any));
    return any != 0;
  };
  const auto update = [=] {
    totals.zero_sums(queue);
    totals.zero_counts(queue);
    add_to_clusters(point_grid, shape, job.points, job.labels, totals.scales, totals.sums, totals.counts, own_sums,
                    own_counts);
    totals.move_centroids();
  };
  return {[=] {
    totals.find_scales(queue);
    copy_start(queue, job);
    zero(queue, job.labels, shape.n);
    *job.iterations = run_lloyd(job.stopping, assign, update);
  }};
}

}  // namespace kmeans::opencl
