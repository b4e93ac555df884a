#include "opencl/scales.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "checking/rounding.hpp"
#include "fixed_point.hpp"

namespace kmeans::opencl {
namespace {

constexpr std::size_t items = 256;

Kernel scales_kernel(const std::string& name, Workspace& gpu) {
  using gpulab::opencl::define;
  gpu.require_group_size(items);
  // Without -w, PoCL tells the user of each loop that it does not unroll.
  return gpu.kernel("scales.cl", name,
                    "-w" + define("ITEMS", items) + define("GREATEST_SCALE_EXPONENT", greatest_scale_exponent));
}

}  // namespace

// Three quarters of the work-groups that the device holds did best on an H100.
Scales::Scales(const Job& job, Workspace& gpu)
    : of_columns(gpu.scratch<float>(job.shape.dims)),
      reach(gpu.scratch<float>(job.shape.dims)),
      job_(job),
      measure_columns_(scales_kernel("measure_columns", gpu)),
      choose_scales_(scales_kernel("choose_scales", gpu)),
      reach_groups_(
          std::min(gpulab::divide_up(job.host_points->size(), 8 * items), gpu.resident_groups(items) * 3 / 4)),
      column_groups_(gpulab::divide_up(job.shape.dims, items)) {}

void Scales::zero_reach(Queue queue) const { zero(queue, reach, job_.shape.dims); }

void Scales::measure(bool measures_losses, Queue queue) const {
  measure_columns_.on(queue)(Grid(std::max(reach_groups_, column_groups_), items), job_.shape, job_.points,
                             cl_uint{measures_losses}, of_columns, reach);
}

void Scales::choose(Queue queue) const {
  const int bits = fixed_point_bits(job_.shape);
  choose_scales_.on(queue)(Grid(column_groups_, items), job_.shape, job_.points, bits, reach, of_columns);
}

void Scales::find(Queue queue) const {
  zero_reach(queue);
  measure_reach(queue);
  choose(queue);
}

void Scales::require_fine_enough(Queue queue, const gpulab::Action& finish) const {
  std::vector<float> scales(job_.shape.dims);
  std::vector<float> centroids(job_.shape.centroid_values());
  CL_CHECK(queue.enqueueReadBuffer(of_columns, CL_TRUE, 0, scales.size() * sizeof(float), scales.data()));
  CL_CHECK(queue.enqueueReadBuffer(job_.centroids, CL_TRUE, 0, centroids.size() * sizeof(float), centroids.data()));
  if (finish) finish();
  const auto read_labels = [&](std::size_t first, std::span<std::uint32_t> labels) {
    CL_CHECK(
        queue.enqueueReadBuffer(job_.labels, CL_TRUE, first * sizeof(cl_uint), labels.size_bytes(), labels.data()));
  };
  const auto measure_losses = [&](std::span<float> losses) {
    zero_reach(queue);  // the run has no more use for it
    measure(true, queue);
    CL_CHECK(queue.enqueueReadBuffer(reach, CL_TRUE, 0, losses.size_bytes(), losses.data()));
  };
  require_harmless_rounding(job_.shape, *job_.host_points, {scales, centroids, read_labels, measure_losses});
}

}  // namespace kmeans::opencl
