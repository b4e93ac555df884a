// Launches movers.cl.
#include "expert/drift.hpp"
#include "expert/lane_room.hpp"
#include "opencl/expert/device_loop.hpp"
#include "opencl/expert/widths.hpp"

namespace kmeans::opencl {

Plan movers(const Job& job, Workspace& gpu) {
  using gpulab::opencl::define;
  constexpr unsigned own = 4;
  const Shape shape = job.shape;
  require_width(shape);
  const unsigned at_once = scorers_at_once(shape.dims);
  const unsigned fours = scorer_fours(shape.dims);
  const std::size_t room_bytes = 3 * sizeof(cl_ushort) * round_size + sizeof(cl_float4) * at_once * fours;
  if (local_bytes(gpu) < room_bytes + drivers_share) throw gpulab::Skip("its queues do not fit in local memory");
  gpu.avoid_most_work();
  const DeviceLoop loop(job, gpu);
  const Totals& totals = loop.totals;
  const auto kernel = kernels_for_points("movers.cl", gpu, shape, own,
                                         define("ROUND", round_size) + define("SCORER_FOURS", fours) +
                                             define("SCORERS_AT_ONCE", at_once) +
                                             define("ALL_SCORERS_FIT", shape.k <= at_once ? 1 : 0));
  const Kernel cluster = kernel("cluster");
  const Kernel move_and_drift = kernel("move_and_drift");
  const Kernel drop_expiries = kernel("drop_expiries");
  const cl::Buffer drifts = gpu.scratch<float>(shape.k);
  const cl::Buffer scorers = gpu.scratch<cl_float4>(std::size_t{shape.k} * fours);
  const cl::Buffer last_seen = gpu.scratch<float>(shape.centroid_values());
  const LaneRoom room(shape, local_bytes(gpu) - room_bytes);
  const cl_uint mask = label_mask(shape.k);
  // Half of what the device holds is about what the registers leave room for on an H100.
  const std::uint32_t stretch = stretch_for(shape.n, gpulab::divide_up(gpu.resident_groups(group_items), 2));
  const Grid point_grid(gpulab::divide_up(shape.n, stretch), group_items);

  const auto follow = [=](bool is_first) {
    move_and_drift(grid_for(1), shape, job.stopping.limit, cl_uint{job.stopping.is_exact}, totals.sums, totals.counts,
                   totals.scales.of_columns, job.points, job.centroids, last_seen, drifts, scorers, cl_uint{is_first},
                   loop.progress);
  };
  const auto prepare = [=] { follow(true); };
  const auto iterate = [=] {
    cluster(point_grid, shape, job.points, job.centroids, job.labels, mask, drifts, scorers, totals.scales.of_columns,
            totals.sums, totals.counts, room.copies, local_array(room.bytes), stretch, loop.progress);
    follow(false);
  };
  const auto finish = [=] { drop_expiries(grid_for(gpulab::divide_up(shape.n, own)), shape.n, mask, job.labels); };
  return {[=] { loop.run_chain(prepare, iterate, finish); }};
}

}  // namespace kmeans::opencl
