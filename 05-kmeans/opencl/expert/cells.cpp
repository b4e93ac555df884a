// Launches cells.cl.
#include "opencl/expert/cell_sort.hpp"
#include "opencl/expert/device_loop.hpp"

namespace kmeans::opencl {

Plan cells(const Job& job, Workspace& gpu) {
  using gpulab::opencl::define;
  constexpr unsigned own = 4;
  const Shape shape = job.shape;
  require_width(shape);
  if (local_bytes(gpu) < 32 << 10) throw gpulab::Skip("its sort does not fit in local memory");
  gpu.avoid_most_work();
  const DeviceLoop loop(job, gpu);
  const Totals& totals = loop.totals;
  const CellSort sort(job, gpu);
  const auto kernel =
      kernels_for_points("cells.cl", gpu, shape, own,
                         define("BUNDLE", bundle_size) + define("MOST_LISTED", most_listed) +
                             define("BUNDLE_ITEMS", bundle_threads) + define("SUM_ENTRIES", sum_entries(shape.dims)));
  const Kernel cut_bundles = kernel("cut_bundles");
  const Kernel measure_bundles = kernel("measure_bundles");
  const Kernel find_candidates = kernel("find_candidates");
  const Kernel visit_bundles = kernel("visit_bundles");
  const Kernel label_owned_bundles = kernel("label_owned_bundles");

  const auto bundles = static_cast<cl_uint>(most_pieces(shape, sort.cells(), bundle_size));
  const cl::Buffer labels = gpu.scratch<cl_ushort>(shape.n);
  const cl::Buffer pieces = gpu.scratch<Piece>(bundles);
  const cl::Buffer corners = gpu.scratch<float>(std::size_t{2} * bundles * shape.dims);
  const cl::Buffer bundle_sums = gpu.scratch<cl_ulong>(std::size_t{bundles} * shape.dims);
  const cl::Buffer owners = gpu.scratch<cl_ushort>(bundles);
  const cl::Buffer candidates = gpu.scratch<cl_uint>(std::size_t{bundles} * candidate_words(shape));
  const cl::Buffer visits = gpu.scratch<Visit>(bundles);
  const cl::Buffer visit_counts = gpu.scratch<cl_uint>(2);
  const cl_uint sharers = sharers_for(shape, bundles);
  const Grid finding_grid = grid_for(std::size_t{bundles} * sharers);
  const Grid bundle_grid(bundles, bundle_threads);
  const Grid visiting_grid(std::min<std::size_t>(bundles, 2 * gpu.resident_groups(bundle_threads)), bundle_threads);
  const std::size_t list_bytes = std::min(shape.k, most_listed) * sizeof(cl_ushort);

  const cl::CommandQueue& queue = gpu.queue();
  const auto prepare = [=] {
    totals.scales.zero_reach(queue);
    sort.launch(totals.scales.reach);
    totals.scales.choose(queue);
    cut_bundles(grid_for(sort.cells()), shape.n, sort.cells(), sort.ends_of_cells(), pieces, visit_counts);
    measure_bundles(bundle_grid, sort.sorted(), pieces, totals.scales.of_columns, corners, bundle_sums, owners);
  };
  const auto iterate = [=] {
    find_candidates(finding_grid, shape, bundles, pieces, corners, job.centroids, sharers, owners, bundle_sums,
                    candidates, visits, visit_counts, totals.sums, totals.counts, loop.progress);
    visit_bundles(visiting_grid, shape, bundles, sort.sorted(), labels, candidates, visits, visit_counts, job.centroids,
                  totals.scales.of_columns, totals.sums, totals.counts, local_array(list_bytes), loop.progress);
    loop.new_centroid(queue);
  };
  const auto finish = [=] {
    if (!labels_by_search(shape)) label_owned_bundles(bundle_grid, pieces, owners, labels);
    sort.give_labels(labels);
  };
  return {[=] { loop.run_chain_without_scales(prepare, iterate, finish); }};
}

}  // namespace kmeans::opencl
