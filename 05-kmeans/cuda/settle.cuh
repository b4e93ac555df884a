// Part 3 of suspects.hpp, and the launches of all four parts.
#pragma once

#include "rough_copy.cuh"

namespace kmeans::cuda {

struct alignas(groups * sizeof(Suspect)) Suspects {
  Suspect of[groups];
};

inline constexpr std::uint32_t no_label = UINT32_MAX;

inline __device__ std::uint32_t only_suspect(const Suspects& suspects) {
  std::uint32_t label = 0;
  unsigned count = 0;
  for (std::uint32_t group = 0; group < groups; ++group) {
    if (suspects.of[group] == nobody) continue;
    label = suspects.of[group] * groups + group;
    count += suspects.of[group] == everybody ? 2 : 1;
  }
  return count == 1 ? label : no_label;
}

// For a whole warp. Four lanes take each group, and share the coordinates.
inline __device__ std::uint32_t nearest_suspect(Shape shape, const float* __restrict__ point,
                                                const float* __restrict__ centroids, const Suspects& suspects) {
  constexpr unsigned team = warp_size / groups;
  const unsigned group = lane() / team;
  const unsigned team_lanes = ((1U << team) - 1) << group * team;
  const Suspect suspect = suspects.of[group];
  const std::uint32_t first = suspect == everybody ? group : suspect * groups + group;
  const std::uint32_t end = suspect == everybody ? shape.k : suspect == nobody ? 0 : first + 1;
  // A distance's bits above its centroid's number: the least is the nearest, and a tie goes to the lowest.
  unsigned long long least = ~0ULL;
  for (std::uint32_t cluster = first; cluster < end; cluster += groups) {
    const float* centroid = centroids + std::size_t{cluster} * shape.dims;
    float squared = 0;
#pragma unroll 8
    for (std::uint32_t d = lane() % team; d < shape.dims; d += team) {
      const float gap = point[d] - centroid[d];
      squared = fmaf(gap, gap, squared);
    }
    for (int flip = team / 2; flip > 0; flip /= 2) squared += __shfl_xor_sync(team_lanes, squared, flip);
    least = min(least, static_cast<unsigned long long>(__float_as_uint(squared)) << 32 | cluster);
  }
  for (int flip = team; flip < static_cast<int>(warp_size); flip *= 2)
    least = min(least, __shfl_xor_sync(all_lanes, least, flip));
  return static_cast<std::uint32_t>(least);
}

// For a whole warp, which shares the coordinates.
inline __device__ void move_point(Shape shape, const float* __restrict__ point, std::uint32_t from, std::uint32_t to,
                                  const Totals& totals) {
  for (std::uint32_t d = lane(); d < shape.dims; d += warp_size) {
    const Fixed value = to_fixed(point[d], __ldg(&totals.scales[d]));
    atomicAdd(&totals.sums[std::size_t{to} * shape.dims + d], value);
    if (from != no_label) atomicAdd(&totals.sums[std::size_t{from} * shape.dims + d], -value);
  }
}

// The lanes with one cluster send one atomic between them.
inline __device__ void count_in(unsigned* counts, std::uint32_t cluster, int sign) {
  const unsigned fellows = __match_any_sync(all_lanes, cluster);
  const bool is_leader = __ffs(static_cast<int>(fellows)) - 1 == static_cast<int>(lane());
  if (is_leader && cluster != no_label) atomicAdd(&counts[cluster], static_cast<unsigned>(sign * __popc(fellows)));
}

// Calls `action` with each lane of the warp that wants it. All the lanes take part in each call.
template <class Action>
__device__ void for_each_lane(bool wants, const Action& action) {
  for (unsigned waiting = __ballot_sync(all_lanes, wants); waiting != 0; waiting &= waiting - 1) {
    action(__ffs(static_cast<int>(waiting)) - 1);
  }
}

// A thread for each point.
static __global__ void __launch_bounds__(threads)
    settle(Shape shape, const float* points, const float* centroids, const Suspects* suspects, std::uint32_t* labels,
           Totals totals, Lengths* centroid_lengths, Progress* progress) {
  if (progress->iterations > 0) return;
  const std::size_t i = thread_index();
  const std::size_t first = i - lane();
  if (i == 0) *centroid_lengths = {0, 0};  // the product has used them, and new_centroid will raise them again
  const std::uint32_t old = i < shape.n && progress->updates > 0 ? labels[i] : no_label;
  std::uint32_t label = i < shape.n ? only_suspect(Suspects(suspects[i])) : no_label;
  for_each_lane(i < shape.n && label == no_label, [&](int owner) {
    const std::uint32_t nearest =
        nearest_suspect(shape, points + (first + owner) * shape.dims, centroids, suspects[first + owner]);
    if (owner == static_cast<int>(lane())) label = nearest;
  });

  const bool moves = label != old;
  for_each_lane(moves, [&](int owner) {
    move_point(shape, points + (first + owner) * shape.dims, __shfl_sync(all_lanes, old, owner),
               __shfl_sync(all_lanes, label, owner), totals);
  });
  count_in(totals.counts, moves ? label : no_label, 1);
  count_in(totals.counts, moves ? old : no_label, -1);
  if (moves) labels[i] = label;
  report_assignment(progress, __syncthreads_or(moves) != 0);
}

// `launch_product(rough, suspects, progress, stream)` is part 2.
template <class Product, class LaunchProduct>
Plan score_and_settle(const Job& job, Workspace& gpu, std::uint32_t width, const LaunchProduct& launch_product) {
  using Number = Product::Number;
  const Shape shape = job.shape;
  require_suspects_fit(shape);
  const Totals totals(job, gpu);
  const DeviceLoop loop(gpu);
  const Frame frame{gpu.scratch<float>(shape.dims), gpu.scratch<float>(1)};
  const std::uint32_t point_slots = gpu.blocks_for(shape.n, Product::point_tile) * Product::point_tile;
  const std::uint32_t centroid_slots = gpu.blocks_for(shape.k, Product::centroid_tile) * Product::centroid_tile;
  const Rough<Number> rough{.width = width,
                            .point_slots = point_slots,
                            .centroid_slots = centroid_slots,
                            .points = gpu.scratch<Number>(std::size_t{point_slots} * width),
                            .centroids = gpu.scratch<Number>(std::size_t{centroid_slots} * width),
                            .half_norms = gpu.scratch<float>(centroid_slots),
                            .point_lengths = gpu.scratch<Lengths>(point_slots),
                            .centroid_lengths = gpu.scratch<Lengths>(1)};
  auto* suspects = gpu.scratch<Suspects>(point_slots);

  const auto update = [&](cudaStream_t stream) {
    new_centroid<Product><<<centroid_slots / (threads / warp_size), threads, 0, stream>>>(
        shape, job.stopping, totals, job.centroids, frame, rough, loop.progress);
  };
  const auto prepare = [&](cudaStream_t stream) {
    zero(rough.centroid_lengths, 1, stream);
    choose_frame<<<1, threads, 0, stream>>>(shape, job.points, totals.reach, frame);
    copy_points<Product><<<point_slots / (threads / point_team), threads, 0, stream>>>(shape, job.points, frame, rough);
    update(stream);
  };
  return loop.chain(job, gpu, totals, prepare, [&](cudaStream_t stream) {
    launch_product(rough, suspects, loop.progress, stream);
    settle<<<gpu.blocks_for(shape.n, threads), threads, 0, stream>>>(
        shape, job.points, job.centroids, suspects, job.labels, totals, rough.centroid_lengths, loop.progress);
    update(stream);
  });
}

}  // namespace kmeans::cuda
