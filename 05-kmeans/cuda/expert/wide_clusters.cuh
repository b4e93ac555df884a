// Tests 1 and 2 of checking/rounding.hpp on the device. With many long centroids, the host would take as long over them
// as the device takes for an iteration. This can only pass a run: the host still judges any that it leaves in doubt.
#pragma once

#include "device_loop.cuh"
#include "lanes.cuh"

namespace kmeans::cuda {

// The first and the last point of a cluster, among those that were looked at. Both are kept so that atomicMax serves,
// and are zero for none.
struct Members {
  unsigned first_from_end;
  unsigned past_last;
};

static __global__ void find_members(std::uint32_t n, std::uint32_t stride, const std::uint32_t* labels,
                                    Members* members) {
  const std::size_t i = thread_index() * stride;
  if (i >= n) return;
  atomicMax(&members[labels[i]].first_from_end, static_cast<unsigned>(n - i));
  atomicMax(&members[labels[i]].past_last, static_cast<unsigned>(i + 1));
}

// A warp for each cluster. Two points a distance r apart give a cluster a squared width of at least r^2 / (2 n).
// Asking for twice that allows for rounding. Lengths are in `unit`s, so that no square underflows which matters.
static __global__ void test_widths(Shape shape, const float* points, const float* centroids, const float* scales,
                                   const Members* members, unsigned* has_doubt) {
  constexpr float harmless_share = 0x1p-16F;
  const std::size_t cluster = thread_index() / warp_size;
  if (cluster >= shape.k) return;
  float unit = 0;  // the most that a coordinate near zero can lose
  for (std::uint32_t d = lane(); d < shape.dims; d += warp_size) {
    const float loss = 0.5F / scales[d];
    unit = fmaxf(unit, fabsf(centroids[cluster * shape.dims + d]) * 0x1p-24F <= loss ? loss : 0);
  }
  unit = greatest_of_lanes(unit);
  if (unit == 0) return;
  const Members two = members[cluster];
  float squared = 0;
  for (std::uint32_t d = lane(); d < shape.dims && two.past_last > 0; d += warp_size) {
    const float first = points[std::size_t{shape.n - two.first_from_end} * shape.dims + d];
    const float gap = (first - points[std::size_t{two.past_last - 1} * shape.dims + d]) * harmless_share / unit;
    squared += gap * gap;
  }
  if (sum_of_lanes<warp_size>(squared) < 4 * static_cast<float>(shape.n) && lane() == 0) atomicOr(has_doubt, 1U);
}

// Returns what ends a run, in the place of Scales::require_fine_enough().
inline gpulab::Action plan_test_of_rounding(const Job& job, Workspace& gpu, const DeviceLoop& loop) {
  constexpr std::size_t few_values = 2048;
  constexpr std::size_t samples_a_cluster = 512;
  const Shape shape = job.shape;
  const auto test_on_host = [loop] { loop.scales.require_fine_enough(loop.stream); };
  if (shape.centroid_values() <= few_values) return test_on_host;

  auto* members = gpu.scratch<Members>(shape.k);
  auto* has_doubt = gpu.scratch<unsigned>(1);
  const std::shared_ptr<void> on_host = gpulab::cuda::make_pinned_memory(sizeof(unsigned));
  const auto stride = static_cast<std::uint32_t>(gpulab::divide_up(shape.n, samples_a_cluster * shape.k));
  const gpulab::Action launch = record(loop.stream, [&](cudaStream_t stream) {
    zero(members, shape.k, stream);
    zero(has_doubt, 1, stream);
    find_members<<<gpu.blocks_for(gpulab::divide_up(shape.n, stride), threads), threads, 0, stream>>>(
        shape.n, stride, job.labels, members);
    test_widths<<<gpu.blocks_for(shape.k, threads / warp_size), threads, 0, stream>>>(
        shape, job.points, job.centroids, loop.scales.of_columns, members, has_doubt);
    copy(static_cast<unsigned*>(on_host.get()), has_doubt, 1, stream);
  });
  return [=, stream = loop.stream] {
    launch();
    CUDA_CHECK(cudaStreamSynchronize(stream));
    if (*static_cast<unsigned*>(on_host.get()) != 0) test_on_host();
  };
}

}  // namespace kmeans::cuda
